# Writes OUTPUT, which defines guest_files(). FILES lists pairs of a path to give and a file to read.
set(entries "")
while(FILES)
    list(POP_FRONT FILES path file)
    file(READ ${file} text)
    string(APPEND entries "{\"${path}\", R\"guest_file(${text})guest_file\"},\n")
endwhile()
file(WRITE ${OUTPUT} "#include \"build/guest_files.hpp\"

std::span<const bitstep::cli::GuestFile> bitstep::cli::guest_files() {
    static const GuestFile files[]{\n${entries}};
    return files;
}
")
