# Run as a script: writes OUTPUT, a table of the FILES (relative to ROOT) and their bytes.
set(rows "")
foreach(name IN LISTS FILES)
    file(READ ${ROOT}/${name} bytes HEX)
    file(SIZE ${ROOT}/${name} size)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND rows "{\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"resources/Resources.h\"
std::span<const convscope::Resource> convscope::resources()
{
static constexpr Resource Table[] = {
${rows}};
return Table;
}
")
