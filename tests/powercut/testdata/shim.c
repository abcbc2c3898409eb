// Loaded into orderd with LD_PRELOAD, this knows which of SQLite's writes are not yet synced, and cuts the power.
//
// It follows the database, $POWERCUT_DB, and its WAL. Beside each it keeps NAME.undo: the file's size at its last sync,
// then the offset, length and earlier bytes of every change since. disk_test.go reads that.
//
// $POWERCUT_DB.cut arms it with two numbers: how many calls to let pass, and from which moment to count them.
// With $POWERCUT_NO_SYNC set, a sync does nothing, as under PRAGMA synchronous = OFF.
#define _GNU_SOURCE
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { OTHER = -1, DATABASE, WAL };
enum { NOW, CHECKPOINT, NEW_WAL };

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static int undo[2] = {-1, -1};
static int calls_left = -1, awaited;

static int kind_of(int fd) {
    const char *db = getenv("POWERCUT_DB");
    char link[32], path[PATH_MAX] = {0};
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    if (readlink(link, path, sizeof path - 1) < 0 || strncmp(path, db, strlen(db)) != 0) return OTHER;
    const char *suffix = path + strlen(db);
    return strcmp(suffix, "") == 0 ? DATABASE : strcmp(suffix, "-wal") == 0 ? WAL : OTHER;
}

static int64_t size_of(int fd) {
    struct stat file;
    if (fstat(fd, &file) != 0) abort();
    return file.st_size;
}

static void append(int kind, const void *bytes, size_t length) {
    if (write(undo[kind], bytes, length) != (ssize_t)length) abort();
}

// The size is the real one, so it counts the zeros that Go appends to the WAL by system calls of its own.
static void note_synced(int kind, int fd) {
    int64_t size = size_of(fd);
    if (syscall(SYS_ftruncate, undo[kind], 0) != 0) abort();
    append(kind, &size, sizeof size);
}

static void note_change(int kind, int fd, int64_t offset, int64_t length) {
    int64_t range[2] = {offset, length};
    char *earlier = calloc(length + 1, 1);
    if (pread(fd, earlier, length, offset) < 0) abort();
    append(kind, range, sizeof range);
    append(kind, earlier, length);
    free(earlier);
}

static void arm(void) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s.cut", getenv("POWERCUT_DB"));
    FILE *orders = fopen(path, "r");
    if (orders == NULL) return;
    if (fscanf(orders, "%d %d", &calls_left, &awaited) != 2) abort();
    fclose(orders);
}

// enter begins each call. The power goes here, so that the undo files are whole.
static int enter(int fd) {
    pthread_mutex_lock(&turn);
    int kind = kind_of(fd);
    if (kind == OTHER) return kind;
    if (undo[kind] < 0) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%s.undo", getenv("POWERCUT_DB"), kind == WAL ? "-wal" : "");
        undo[kind] = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
        note_synced(kind, fd);
    }
    if (calls_left < 0) arm();
    if (calls_left < 0) return kind;
    if (kind == DATABASE && awaited == CHECKPOINT) awaited = NOW;
    if (awaited == NOW && calls_left-- == 0) {
        kill(getpid(), SIGKILL);
        for (;;) pause();
    }
    return kind;
}

static long leave(long result) {
    pthread_mutex_unlock(&turn);
    return result;
}

ssize_t pwrite64(int fd, const void *bytes, size_t length, off64_t offset) {
    int kind = enter(fd);
    if (kind != OTHER) note_change(kind, fd, offset, length);
    if (kind == WAL && offset == 0 && awaited == NEW_WAL) awaited = NOW;
    return leave(syscall(SYS_pwrite64, fd, bytes, length, offset));
}

int ftruncate64(int fd, off64_t size) {
    int kind = enter(fd);
    if (kind != OTHER && size < size_of(fd)) note_change(kind, fd, size, size_of(fd) - size);
    return leave(syscall(SYS_ftruncate, fd, size));
}

// No real sync is needed, as the kernel outlives the cut.
int fsync(int fd) {
    int kind = enter(fd);
    if (kind != OTHER && getenv("POWERCUT_NO_SYNC") == NULL) note_synced(kind, fd);
    return leave(0);
}

int fdatasync(int fd) { return fsync(fd); }
int ftruncate(int fd, off_t size) { return ftruncate64(fd, size); }
ssize_t pwrite(int fd, const void *bytes, size_t length, off_t offset) { return pwrite64(fd, bytes, length, offset); }
