; Installs for one user. Files are removed by name, and folders only when empty, so nothing else is ever lost.

!include common.nsh
SetCompressor zlib
!include MUI2.nsh
!include shortcut.nsh
!include "${CONTENTS}"
!insertmacro Describe "Chancelab Setup"

!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Chancelab"
!define UNINSTALLER "Uninstall Chancelab.exe"
!define SHORTCUT "$SMPROGRAMS\Chancelab.lnk"

InstallDir "$LOCALAPPDATA\Programs\Chancelab"
BrandingText "Chancelab ${VERSION}"
AllowSkipFiles off

!define MUI_ICON "${ICONS}/chancelab.ico"
!define MUI_UNICON "${ICONS}/chancelab.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${ICONS}/panel.bmp"
!define MUI_DIRECTORYPAGE_TEXT_TOP "Chancelab will be installed for you alone, which needs no administrator. \
  It takes the place of any version that you installed before.$\n$\nYour lessons, puzzles and settings stay as they are."
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE CheckFolder
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "Chancelab is installed"
!define MUI_FINISHPAGE_TEXT "You will find it in the Start menu."
!define MUI_FINISHPAGE_RUN "$INSTDIR\Chancelab.exe"
!define MUI_FINISHPAGE_RUN_TEXT "Open Chancelab now"
!define MUI_FINISHPAGE_LINK "Licences of the software that it comes with"
!define MUI_FINISHPAGE_LINK_LOCATION "$INSTDIR\NOTICES.txt"
!define MUI_FINISHPAGE_NOREBOOTSUPPORT
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Chancelab will be removed. Your lessons, puzzles and settings stay."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

Var Earlier ; The folder of the version that is installed, if any is.
Var Borrowed ; 1 if the folder was there before Chancelab, and so must be there after it.

!macro Refuse WHY
  MessageBox MB_ICONSTOP "${WHY}" /SD IDOK
  SetErrorLevel 2
  Abort
!macroend

; Windows lets nobody write to a program that is running.
!macro AwaitClosing FOLDER
  ${Do}
    ClearErrors
    ${IfNot} ${FileExists} "${FOLDER}\runtime\python312.dll"
      ${Break}
    ${EndIf}
    FileOpen $0 "${FOLDER}\runtime\python312.dll" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
      "Chancelab is still open. Close it, and then press Retry." /SD IDCANCEL IDRETRY`
      SetErrorLevel 2
      Abort "Chancelab is still open."
    ${EndIf}
  ${Loop}
!macroend

!macro NoteIfThere NAME
  IfFileExists "$INSTDIR\${NAME}" 0 +2
  StrCpy $0 "${NAME}"
!macroend

; A file that was overwritten now would be deleted with Chancelab later.
Function CheckForClashes
  StrCpy $0 ""
  !insertmacro EachFile NoteIfThere
  ${If} $0 != ""
    !insertmacro Refuse "$INSTDIR already has a file $0, which Chancelab would overwrite. Choose another folder."
  ${EndIf}
FunctionEnd

Function CheckFolder
  StrCpy $1 "$INSTDIR"
  ${DoUntil} ${FileExists} "$1\*.*"
    ${GetParent} "$1" $1
    ${IfThen} $1 == "" ${|} ${Break} ${|}
  ${Loop}
  ClearErrors
  GetTempFileName $0 "$1\"
  ${If} ${Errors}
  ${OrIf} $1 == ""
    !insertmacro Refuse "You cannot write in $INSTDIR. Choose a folder of your own."
  ${EndIf}
  Delete "$0"
  ${IfNot} ${FileExists} "$INSTDIR\${UNINSTALLER}"
    Call CheckForClashes
  ${EndIf}
FunctionEnd

; Only a version's own uninstaller knows its files. Run in place it can be waited for, but cannot delete itself.
!macro RemoveVersionIn FOLDER
  ${If} ${FileExists} "${FOLDER}\${UNINSTALLER}"
    !insertmacro AwaitClosing "${FOLDER}"
    DetailPrint "Removing the earlier version"
    StrCpy $0 1
    ExecWait '"${FOLDER}\${UNINSTALLER}" /S /UPGRADE _?=${FOLDER}' $0
    ${If} $0 != 0
      !insertmacro Refuse "The earlier version in ${FOLDER} could not be removed. Close what is using it, and try again."
    ${EndIf}
    Delete "${FOLDER}\${UNINSTALLER}"
  ${EndIf}
!macroend

InstallDirRegKey HKCU "${KEY}" InstallLocation

Section
  Call CheckFolder
  ReadRegStr $Earlier HKCU "${KEY}" InstallLocation
  ReadRegDWORD $Borrowed HKCU "${KEY}" BorrowedFolder
  ${If} $Earlier != $INSTDIR
    ${If} $Earlier != ""
      !insertmacro RemoveVersionIn "$Earlier"
      ${IfThen} $Borrowed != 1 ${|} RMDir "$Earlier" ${|}
    ${EndIf}
    StrCpy $Borrowed 0
    ${IfThen} ${FileExists} "$INSTDIR\*.*" ${|} StrCpy $Borrowed 1 ${|}
  ${EndIf}
  !insertmacro RemoveVersionIn "$INSTDIR"
  Call CheckForClashes

  ; The uninstaller comes first, so that an installation cut short can be removed or done again.
  SetOutPath "$INSTDIR"
  WriteUninstaller "$INSTDIR\${UNINSTALLER}"
  WriteRegStr HKCU "${KEY}" DisplayName "Chancelab"
  WriteRegStr HKCU "${KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${KEY}" DisplayIcon "$INSTDIR\Chancelab.exe"
  WriteRegStr HKCU "${KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${KEY}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
  WriteRegStr HKCU "${KEY}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${KEY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${KEY}" NoModify 1
  WriteRegDWORD HKCU "${KEY}" NoRepair 1
  WriteRegDWORD HKCU "${KEY}" BorrowedFolder $Borrowed

  DetailPrint "Copying files"
  SetDetailsPrint none
  File /r "${BUNDLE}/*"
  SetDetailsPrint both

  SetOutPath "$PROFILE" ; Where the shortcut starts, since Windows removes no folder that a program is in.
  CreateShortcut "${SHORTCUT}" "$INSTDIR\Chancelab.exe" "" "" "" SW_SHOWNORMAL "" "A probability lab"
  !insertmacro Identify "${SHORTCUT}" "Chancelab.Chancelab"
SectionEnd

!macro DeleteFile NAME
  Delete "$INSTDIR\${NAME}"
!macroend

!macro RemoveIfEmpty NAME
  RMDir "$INSTDIR\${NAME}"
!macroend

Section Uninstall
  !insertmacro AwaitClosing "$INSTDIR"
  SetOutPath "$TEMP"
  DetailPrint "Removing files"
  SetDetailsPrint none
  ClearErrors
  !insertmacro EachFile DeleteFile
  ${If} ${Errors}
    !insertmacro Refuse "Some of Chancelab's files in $INSTDIR are in use. Close what is using them, and uninstall again."
  ${EndIf}
  !insertmacro EachFolder RemoveIfEmpty
  Delete "$INSTDIR\${UNINSTALLER}"

  ; An upgrade writes these again.
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 "/UPGRADE" $1
  ${If} ${Errors}
    ReadRegStr $Earlier HKCU "${KEY}" InstallLocation
    ${If} $Earlier == $INSTDIR
      ReadRegDWORD $Borrowed HKCU "${KEY}" BorrowedFolder
      ${IfThen} $Borrowed != 1 ${|} RMDir "$INSTDIR" ${|}
      Delete "${SHORTCUT}"
      DeleteRegKey HKCU "${KEY}"
    ${EndIf}
  ${EndIf}
  SetErrorLevel 0
SectionEnd
