; Lists Carrel under "Open with". The bundler's own file associations would make it the default.

!macro NSIS_HOOK_POSTINSTALL
  WriteRegStr SHCTX "Software\Classes\Applications\carrel.exe\shell\open\command" "" '"$INSTDIR\carrel.exe" -- "%1"'
  WriteRegStr SHCTX "Software\Classes\Applications\carrel.exe\SupportedTypes" ".pdf" ""
  WriteRegStr SHCTX "Software\Classes\Applications\carrel.exe\SupportedTypes" ".docx" ""
  WriteRegStr SHCTX "Software\Classes\Applications\carrel.exe\SupportedTypes" ".pptx" ""
  WriteRegStr SHCTX "Software\Classes\Applications\carrel.exe\SupportedTypes" ".xlsx" ""
  WriteRegStr SHCTX "Software\Classes\Applications\carrel.exe\SupportedTypes" ".odt" ""
  WriteRegStr SHCTX "Software\Classes\Applications\carrel.exe\SupportedTypes" ".ods" ""
  WriteRegStr SHCTX "Software\Classes\Applications\carrel.exe\SupportedTypes" ".odp" ""
  WriteRegStr SHCTX "Software\Classes\Applications\carrel.exe\SupportedTypes" ".doc" ""
  WriteRegStr SHCTX "Software\Classes\Applications\carrel.exe\SupportedTypes" ".xls" ""
  WriteRegStr SHCTX "Software\Classes\Applications\carrel.exe\SupportedTypes" ".ppt" ""
  WriteRegStr SHCTX "Software\Classes\Applications\carrel.exe\SupportedTypes" ".msg" ""
  WriteRegStr SHCTX "Software\Classes\Applications\carrel.exe\SupportedTypes" ".rtf" ""
  WriteRegStr SHCTX "Software\Classes\Applications\carrel.exe\SupportedTypes" ".epub" ""
  WriteRegStr SHCTX "Software\Classes\Applications\carrel.exe\SupportedTypes" ".eml" ""
  WriteRegStr SHCTX "Software\Classes\Applications\carrel.exe\SupportedTypes" ".csv" ""
  WriteRegStr SHCTX "Software\Classes\Applications\carrel.exe\SupportedTypes" ".md" ""
  WriteRegStr SHCTX "Software\Classes\Applications\carrel.exe\SupportedTypes" ".txt" ""
  WriteRegStr SHCTX "Software\Classes\Applications\carrel.exe\SupportedTypes" ".vtt" ""
  WriteRegStr SHCTX "Software\Classes\Applications\carrel.exe\SupportedTypes" ".srt" ""
!macroend

!macro NSIS_HOOK_POSTUNINSTALL
  DeleteRegKey SHCTX "Software\Classes\Applications\carrel.exe"
!macroend
