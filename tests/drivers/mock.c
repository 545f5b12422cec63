// Makes the real OpenGL driver behave like one that the test machine lacks. It is preloaded, and
// replaces some of the functions that eglGetProcAddress hands out. It is also a mock libcuda.
//
//   MOCK_VENDOR=NAME   GL_VENDOR, with subgroups of "32" and with memory objects
//   MOCK_SHARED_BYTES  the shared memory that is reported
//   MOCK_BLOCK_BYTES   the largest storage block that is reported
//   MOCK_RESET=N       the GPU is reset in dispatch N. As on Mesa, glGetError does not tell
//   MOCK_IMPORT_FAILS  glImportMemoryFdEXT raises an error, and leaves the descriptor to its caller
//   MOCK_PAGES_LOST    copies into an imported buffer are dropped, with no error
//   MOCK_SAVE=COMMAND  runs once, as an editor might save, while a shader with `saves_now` compiles
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    INVALID_VALUE = 0x0501,
    VENDOR = 0x1f00,
    GUILTY_CONTEXT_RESET = 0x8253,
    MAX_COMPUTE_SHARED_MEMORY_SIZE = 0x8262,
    DYNAMIC_COPY = 0x88ea,
    COPY_WRITE_BUFFER_BINDING = 0x8f37,
    MAX_SHADER_STORAGE_BLOCK_SIZE = 0x90de,
    SUBGROUP_SIZE = 0x9532,
    SUBGROUP_SUPPORTED_STAGES = 0x9533,
    SUBGROUP_SUPPORTED_FEATURES = 0x9534,
};

static void *(*real_get_proc_address)(const char *);
#define REAL(name, mock) ((__typeof__(&mock))real_get_proc_address(name))

// Another vendor.

static const char *get_string(unsigned name) {
    return name == VENDOR ? getenv("MOCK_VENDOR") : REAL("glGetString", get_string)(name);
}

// These take the places of the first two extensions.
static const char *get_string_i(unsigned name, unsigned index) {
    if (index == 0) return "GL_KHR_shader_subgroup";
    if (index == 1) return "GL_EXT_memory_object_fd";
    return REAL("glGetStringi", get_string_i)(name, index);
}

static void get_integer(unsigned name, int *value) {
    if (name == SUBGROUP_SIZE) *value = 32;
    else if (name == SUBGROUP_SUPPORTED_STAGES || name == SUBGROUP_SUPPORTED_FEATURES) *value = 0xff;
    else REAL("glGetIntegerv", get_integer)(name, value);
}

static void get_integer_64(unsigned name, int64_t *value) {
    const char *bytes = NULL;
    if (name == MAX_COMPUTE_SHARED_MEMORY_SIZE) bytes = getenv("MOCK_SHARED_BYTES");
    if (name == MAX_SHADER_STORAGE_BLOCK_SIZE) bytes = getenv("MOCK_BLOCK_BYTES");
    if (bytes) *value = atoi(bytes);
    else REAL("glGetInteger64v", get_integer_64)(name, value);
}

// Large pages.

static int descriptor = -1;
static unsigned pending_errors;

int cuInit(void) { return 0; }
int cuMemCreate(void) { return 0; }
int cuMemRelease(void) { return 0; }

int cuDeviceGetUuid(char *uuid, int device) {
    memset(uuid, 0, 16);
    return device;
}

int cuMemExportToShareableHandle(int *handle) {
    // A high number, so that no file that is opened later can be mistaken for it.
    *handle = descriptor = fcntl(2, F_DUPFD, 900);
    return 0;
}

static void do_nothing(void) {}

static void import_memory(void) {
    // Two flags, as a driver may raise for one command.
    if (getenv("MOCK_IMPORT_FAILS")) pending_errors = 2;
}

static unsigned get_error(void) {
    if (pending_errors == 0) return REAL("glGetError", get_error)();
    pending_errors--;
    return INVALID_VALUE;
}

static void buffer_data(unsigned target, intptr_t bytes, const void *data, unsigned usage) {
    REAL("glBufferData", buffer_data)(target, bytes, data, usage);
}

static int written_buffer(void) {
    int name;
    get_integer(COPY_WRITE_BUFFER_BINDING, &name);
    return name;
}

static int imported_buffer;

static void buffer_storage_memory(unsigned target, intptr_t bytes) {
    buffer_data(target, bytes, NULL, DYNAMIC_COPY);
    imported_buffer = written_buffer();
    fprintf(stderr, "%ld bytes are imported\n", (long)bytes);
}

static void copy_buffer(unsigned from, unsigned to, intptr_t start, intptr_t at, intptr_t bytes) {
    if (written_buffer() == imported_buffer) return;
    REAL("glCopyBufferSubData", copy_buffer)(from, to, start, at, bytes);
}

// A deleted name may be given out again.
static void delete_buffers(int count, const int *names) {
    if (names[0] == imported_buffer) imported_buffer = 0;
    REAL("glDeleteBuffers", delete_buffers)(count, names);
}

__attribute__((destructor)) static void report_descriptor(void) {
    if (descriptor < 0) return;
    fprintf(stderr, "the descriptor is %s\n", fcntl(descriptor, F_GETFD) < 0 ? "closed" : "open");
}

// A reset.

static int dispatches;
static bool is_reported;

static bool is_reset(void) { return dispatches >= atoi(getenv("MOCK_RESET")); }

static void dispatch(unsigned x, unsigned y, unsigned z) {
    dispatches++;
    if (!is_reset()) REAL("glDispatchCompute", dispatch)(x, y, z);
}

// The status goes back to GL_NO_ERROR once the GPU has recovered.
static unsigned get_reset_status(void) {
    if (!is_reset() || is_reported) return 0;
    is_reported = true;
    return GUILTY_CONTEXT_RESET;
}

// A slow compiler.

static void shader_source(unsigned shader, int count, const char **texts, const int *lengths) {
    static bool has_saved;
    size_t length = lengths ? (size_t)lengths[0] : strlen(texts[0]);
    if (!has_saved && memmem(texts[0], length, "saves_now", strlen("saves_now"))) {
        has_saved = true;
        if (system(getenv("MOCK_SAVE")) != 0) abort();
    }
    REAL("glShaderSource", shader_source)(shader, count, texts, lengths);
}

static void *get_proc_address(const char *name) {
    static const struct {
        const char *variable, *name;
        void *function;
    } mocks[] = {
        {"MOCK_VENDOR", "glGetString", get_string},
        {"MOCK_VENDOR", "glGetStringi", get_string_i},
        {"MOCK_VENDOR", "glGetIntegerv", get_integer},
        {"MOCK_VENDOR", "glGetError", get_error},
        {"MOCK_VENDOR", "glGetUnsignedBytei_vEXT", do_nothing},
        {"MOCK_VENDOR", "glCreateMemoryObjectsEXT", do_nothing},
        {"MOCK_VENDOR", "glDeleteMemoryObjectsEXT", do_nothing},
        {"MOCK_VENDOR", "glImportMemoryFdEXT", import_memory},
        {"MOCK_VENDOR", "glBufferStorageMemEXT", buffer_storage_memory},
        {"MOCK_PAGES_LOST", "glCopyBufferSubData", copy_buffer},
        {"MOCK_PAGES_LOST", "glDeleteBuffers", delete_buffers},
        {"MOCK_SHARED_BYTES", "glGetInteger64v", get_integer_64},
        {"MOCK_BLOCK_BYTES", "glGetInteger64v", get_integer_64},
        {"MOCK_RESET", "glDispatchCompute", dispatch},
        {"MOCK_RESET", "glGetGraphicsResetStatus", get_reset_status},
        {"MOCK_SAVE", "glShaderSource", shader_source},
    };
    for (size_t i = 0; i < sizeof mocks / sizeof *mocks; i++) {
        if (getenv(mocks[i].variable) && strcmp(name, mocks[i].name) == 0) return mocks[i].function;
    }
    return real_get_proc_address(name);
}

// The program opens libEGL itself, so preloading alone would replace nothing.
void *dlsym(void *library, const char *name) {
    void *(*real_dlsym)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    void *found = real_dlsym(library, name);
    if (!found || strcmp(name, "eglGetProcAddress") != 0) return found;
    real_get_proc_address = found;
    return get_proc_address;
}
