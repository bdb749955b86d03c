; Chancelab.exe, which starts the window in the Python beside it and ends.

!include common.nsh
!insertmacro Describe "Chancelab"
Icon "${ICONS}/chancelab.ico"
Caption "Chancelab"
SilentInstall silent

Section
  ${GetParameters} $0
  ClearErrors
  Exec '"$EXEDIR\runtime\pythonw.exe" -m chancelab_gui.windowed $0'
  ${If} ${Errors}
    ${If} ${FileExists} "$EXEDIR\runtime\pythonw.exe"
      MessageBox MB_ICONSTOP "Windows would not start $EXEDIR\runtime\pythonw.exe.$\n$\n\
        A virus scanner, or a rule of whoever manages this computer, may be blocking it."
    ${Else}
      MessageBox MB_ICONSTOP "Chancelab.exe needs the folder 'runtime' beside it.$\n$\n\
        If it is still in a zip file, extract all of that first."
    ${EndIf}
    SetErrorLevel 2
  ${EndIf}
SectionEnd
