; What the launcher and the installer share. bundling/windows.py defines the names in capitals.

Target amd64-unicode
Name "Chancelab"
OutFile "${PRODUCT}"
RequestExecutionLevel user
ManifestDPIAware true

!include FileFunc.nsh
!include LogicLib.nsh

!macro Describe WHAT
  VIProductVersion "${NUMBERS}"
  VIAddVersionKey ProductName "Chancelab"
  VIAddVersionKey ProductVersion "${VERSION}"
  VIAddVersionKey FileVersion "${VERSION}"
  VIAddVersionKey FileDescription "${WHAT}"
  VIAddVersionKey LegalCopyright "See NOTICES.txt"
!macroend
