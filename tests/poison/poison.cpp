// Preloaded into the program, this crashes it on opening a file with "poison" in its name, as a fault in an importer
// would.
#include <fcntl.h>

#include <csignal>
#include <cstdarg>
#include <cstring>

extern "C" int crashing_open(const char* path, int flags, ...) __asm__("open");

int crashing_open(const char* path, int flags, ...) {
    if (std::strstr(path, "poison") != nullptr) std::raise(SIGSEGV);
    std::va_list rest;
    va_start(rest, flags);
    const unsigned mode = (flags & O_CREAT) != 0 ? va_arg(rest, unsigned) : 0;
    va_end(rest);
    return openat(AT_FDCWD, path, flags, mode);
}
