# Run as a script: writes OUTPUT, a C file that holds the page's STYLE, BODY, SCRIPTS and BUILDER.
function(embed name path)
    set(bytes "")
    set(size 0)
    if(path)
        file(SIZE ${path} size)
        file(READ ${path} bytes HEX)
        string(REPEAT "." 64 row)
        string(REGEX REPLACE "${row}" "\\0\n" bytes "${bytes}")
        string(REGEX REPLACE "[0-9a-f][0-9a-f]" "0x\\0," bytes "${bytes}")
    endif()
    file(APPEND ${OUTPUT}.part "static const uint8_t ${name}_BYTES[] = {\n${bytes}0};\n"
        "const byte_span ${name} = {${name}_BYTES, ${size}};\n")
endfunction()

# A page opened from a file cannot import modules. So they become one, without their imports, and
# no two may have a top-level name in common.
file(WRITE ${OUTPUT}.js "")
foreach(path IN LISTS SCRIPTS)
    file(READ ${path} script)
    string(REGEX REPLACE "\nimport [^;]*;" "" script "${script}")
    file(APPEND ${OUTPUT}.js "${script}\n")
endforeach()

file(WRITE ${OUTPUT}.part "#include \"explain/page.h\"\n")
embed(PAGE_STYLE ${STYLE})
embed(PAGE_BODY ${BODY})
embed(PAGE_SCRIPT ${OUTPUT}.js)
embed(PAGE_BUILDER "${BUILDER}")
file(RENAME ${OUTPUT}.part ${OUTPUT})
