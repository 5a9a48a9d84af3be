# Writes OUTPUT, a C file that holds the viewer's page and script.
function(embed name file)
    file(READ ${CMAKE_CURRENT_LIST_DIR}/${file} bytes HEX)
    string(REGEX REPLACE ".." "\\\\x\\0" bytes ${bytes})
    file(APPEND ${OUTPUT} "const char ${name}[] = \"${bytes}\";\n")
endfunction()

file(WRITE ${OUTPUT} "#include \"tiles/viewer.h\"\n")
embed(VIEWER_PAGE index.html)
embed(VIEWER_SCRIPT viewer.js)
