/* Loaded into deciban by tests/suite/odd_mounts.rs, on Linux. It makes every file system behave as
 * the words in the variable MOUNT say. */

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static int has(const char *trait) {
    const char *traits = getenv("MOUNT");
    return traits && strstr(traits, trait);
}

static int fail(int code) {
    errno = code;
    return -1;
}

/* For the calls that rustix makes without the C library. */
static void refuse(int call, int code) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | code),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof rules / sizeof *rules, rules};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
        abort();
}

__attribute__((constructor)) static void start(void) {
    if (has("no-links")) {
        refuse(SYS_linkat, EPERM);
        refuse(SYS_renameat2, EINVAL);
    }
    if (has("no-sync")) refuse(SYS_fsync, EINVAL);
    if (has("failing-disk")) refuse(SYS_fsync, EIO);
}

/* The standard library's sync, which stands for F_FULLFSYNC on macOS. */
int fsync(int file) {
    return has("no-full-sync") ? fail(ENOTSUP) : syscall(SYS_fsync, file);
}

int fdatasync(int file) {
    return fsync(file);
}

int flock(int file, int operation) {
    if (has("no-locks")) return fail(ENOLCK);
    if (has("failing-locks")) return fail(EIO);
    return syscall(SYS_flock, file, operation);
}

int ftruncate64(int file, off64_t length) {
    if (has("windows") && fcntl(file, F_GETFL) & O_APPEND) return fail(EACCES);
    return syscall(SYS_ftruncate, file, length);
}

/* A scanner holds the file for the first two tries of every three. */
static int is_being_scanned(const char *path, _Atomic int *tries) {
    return has("scanner") && strstr(path, ".case") && ++*tries % 3;
}

int open64(const char *path, int flags, ...) {
    static _Atomic int tries;
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    int is_unnamed = (flags & O_TMPFILE) == O_TMPFILE;
    if (is_unnamed && (has("no-unnamed") || has("windows"))) return fail(EOPNOTSUPP);
    if (is_being_scanned(path, &tries)) return fail(EBUSY);
    return syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

static int is_locked(const char *path) {
    int file = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY);
    if (file < 0) return 0;
    int is_refused = syscall(SYS_flock, file, LOCK_EX | LOCK_NB) != 0;
    close(file);
    return is_refused;
}

int rename(const char *from, const char *to) {
    static _Atomic int tries;
    if (has("windows") && is_locked(to)) return fail(EACCES);
    if (has("failing-rename") && strstr(from, ".partial")) return fail(EACCES);
    if (is_being_scanned(to, &tries)) return fail(EBUSY);
    return syscall(SYS_renameat, AT_FDCWD, from, AT_FDCWD, to);
}
