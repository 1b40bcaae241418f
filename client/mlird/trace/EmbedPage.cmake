# cmake -DPARTS=<files> -DOUTPUT=<source> -P EmbedPage.cmake
# Defines what PageParts.h declares. Files of one kind are joined in order.
foreach(part ${PARTS})
  cmake_path(GET part EXTENSION kind)
  file(READ ${part} content)
  string(APPEND text${kind} "${content}")
endforeach()
file(WRITE ${OUTPUT} "#include \"client/mlird/trace/PageParts.h\"
const char *const mlird::client::pageHtml = R\"part(${text.html})part\";
const char *const mlird::client::pageStyle = R\"part(${text.css})part\";
const char *const mlird::client::pageScript = R\"part(${text.js})part\";
")
