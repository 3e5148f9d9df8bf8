#include "interp/vm/search.h"

#include <dirent.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include "interp/object/frameworks.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/vm/vm.h"

typedef struct {
    const char *name;
    void (*init)(Value module);
} NativeModule;

static VEC(NativeModule) native_modules;

void register_module(const char *name, void (*init)(Value module)) {
    vec_push(&native_modules, (NativeModule){name, init});
}

void origin_free(Origin *origin) {
    free(origin->file);
    free(origin->folder);
    release(origin->loader);
    *origin = (Origin){0};
}

Value loaded_module(Value name) {
    return dict_get(as_object(vm.modules), name);
}

static bool is_kind(const char *path, mode_t kind) {
    struct stat status;
    return stat(path, &status) == 0 && (status.st_mode & S_IFMT) == kind;
}

static bool look_in(const char *directory, const char *leaf, Origin *origin) {
    bool is_embedded = strncmp(directory, LIBRARY_ROOT, strlen(LIBRARY_ROOT)) == 0;
    char *folder = xformat("%s/%s", *directory ? directory : ".", leaf);
    for (int is_package = 1; is_package >= 0; is_package--) {
        char *file = xformat(is_package ? "%s/__init__.py" : "%s.py", folder);
        origin->embedded =
            is_embedded ? library_find(file + sizeof LIBRARY_ROOT, &origin->role) : NULL;
        if (is_embedded ? origin->embedded != NULL : is_kind(file, S_IFREG)) {
            free(origin->folder);
            origin->folder = is_package ? xstrdup(folder) : NULL;
            origin->file = file;
            break;
        }
        free(file);
    }
    if (!origin->file && !origin->folder && !is_embedded && is_kind(folder, S_IFDIR))
        origin->folder = xstrdup(folder);
    free(folder);
    return origin->file;
}

// Returns the directory that has the module's file, or None.
static Value look_along(Value directories, const char *leaf, Origin *origin) {
    FOR_EACH (directory, directories)
        if (is_str(directory) && look_in(str_text(directory), leaf, origin))
            return retain(directory);
    return NONE;
}

static bool holds_installed_packages(const char *directory) {
    DIR *listing = opendir(*directory ? directory : ".");
    const struct dirent *entry = NULL;
    while (listing && (entry = readdir(listing)) && fnmatch("*.dist-info", entry->d_name, 0)) {
    }
    bool holds = entry;
    if (listing)
        closedir(listing);
    return holds;
}

// A program may have rebound `sys.path`.
static Value search_path(void) {
    Value sys = loaded_module(NAME("sys"));
    return is_null(sys) ? retain(vm.path) : get_attr(sys, NAME("path"));
}

// Sets `*site` to the folder of installed packages in which the module lies, if it does.
static Origin find_top_level(const char *name, Value *site) {
    Origin origin = {0}, own = {0};
    VEC_EACH (native, &native_modules)
        if (strcmp(native->name, name) == 0)
            return (Origin){.init = native->init};
    const FrameworkName *framework = framework_of(name);
    bool is_only_ours = framework && framework->is_reserved && framework->is_brought;
    OWNED Value path = is_only_ours ? NULL_VALUE : search_path();
    OWNED Value directory = is_null(path) ? NONE : look_along(path, name, &origin);
    bool is_installed = origin.file && holds_installed_packages(str_text(directory));
    bool may_be_ours = !framework || framework->is_brought;
    if (may_be_ours && (!origin.file || is_installed) && look_in(LIBRARY_ROOT, name, &own)) {
        origin_free(&origin);
        return own;
    }
    if (is_installed)
        replace(site, take(&directory));
    return origin;
}

typedef enum { LIBRARYS, PROJECTS, ELSEWHERE } Home;

static Home home_of(const char *name) {
    char *top = xformat("%.*s", (int)strcspn(name, "."), name);
    OWNED Value site = NULL_VALUE;
    Origin origin = find_top_level(top, &site);
    Home home = origin.init || origin.embedded ? LIBRARYS
                : origin.file && is_null(site) ? PROJECTS
                                               : ELSEWHERE;
    origin_free(&origin);
    free(top);
    return home;
}

bool is_library_module(const char *name) {
    return home_of(name) == LIBRARYS;
}

bool is_program_module(const char *name) {
    Value module = loaded_module(str_intern(name));
    if (is_null(module))
        return home_of(name) == PROJECTS;
    return is_a(module, &module_type) && !((Module *)as_object(module))->is_library;
}

// The answer is a loader, or the directories in which Sotto is to look, or None to leave it at
// that.
static void ask_outside(Value name, Value parent, Value directories, Value site, Origin *origin) {
    OWNED Value answer = call_library("_outside", "locate", ARGS(name, parent, directories, site));
    if (is_none(answer))
        return;
    origin_free(origin);
    if (is_tuple(answer))
        release(look_along(answer, str_text(name), origin));
    else
        origin->loader = take(&answer);
}

Origin find_origin(Value name, Value parent) {
    OWNED Value site = NONE, directories = is_none(parent) ? search_path() : NONE;
    Origin origin = is_none(parent) ? find_top_level(str_text(name), &site) : (Origin){0};
    if (!is_none(parent) && !is_proxy(parent)) {
        directories = find_attr(parent, NAME("__path__"));
        if (!is_null(directories))
            release(look_along(directories, strrchr(str_text(name), '.') + 1, &origin));
    }
    bool is_librarys = is_a(parent, &module_type) && ((Module *)as_object(parent))->is_library;
    bool is_settled = origin.init || (origin.file && is_none(site)) || is_librarys;
    if (!is_settled && !error_pending())
        ask_outside(name, parent, is_null(directories) ? NONE : directories, site, &origin);
    return origin;
}

Origin find_origin_by_name(const char *name) {
    const char *dot = strrchr(name, '.');
    OWNED Value parent_name = dot ? str_new(name, (size_t)(dot - name)) : NULL_VALUE;
    OWNED Value parent = dot ? import_module(str_text(parent_name)) : NONE;
    OWNED Value full_name = str_from_system(name);
    return is_null(parent) ? (Origin){0} : find_origin(full_name, parent);
}
