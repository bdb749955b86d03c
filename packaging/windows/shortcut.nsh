; Gives a shortcut the identity that the window claims in app/display.py. Without it, pinning the window to
; the taskbar would pin Python.

!include Win\COM.nsh
!include Win\Propkey.nsh

!macro Identify SHORTCUT IDENTITY
  !insertmacro ComHlpr_CreateInProcInstance ${CLSID_ShellLink} ${IID_IPersistFile} r0 ""
  ${If} $0 P<> 0
    ${IPersistFile::Load} $0 '("${SHORTCUT}",2).r1' ; 2 is for reading and writing.
    ${IUnknown::QueryInterface} $0 '("${IID_IPropertyStore}",.r2)'
    ${If} $1 = 0
    ${AndIf} $2 P<> 0
      System::Call '*${SYSSTRUCT_PROPERTYKEY}(${PKEY_AppUserModel_ID})p.r3'
      System::Call '*(&w128 "${IDENTITY}")p.r4'
      System::Call '*(&i2 ${VT_LPWSTR}, &i2 0, &i4 0, p r4, p 0)p.r5'
      ${IPropertyStore::SetValue} $2 '($3,$5)'
      ${IPropertyStore::Commit} $2 ""
      ${IPersistFile::Save} $0 '("${SHORTCUT}",1)'
      System::Free $3
      System::Free $4
      System::Free $5
      ${IUnknown::Release} $2 ""
    ${EndIf}
    ${IUnknown::Release} $0 ""
  ${EndIf}
!macroend
