#include "src/shared/launch.h"

#include <sys/stat.h>

#include "interp/object/exception.h"
#include "interp/object/int.h"
#include "interp/object/list.h"
#include "interp/object/module.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "src/shared/formats/terminal.h"
#include "src/shared/program.h"

#define CODE_NAME "<string>"

// What `-m` has found.
static struct {
    const char *file; // interned
    bool is_package;  // so the file is its `__main__.py`
} found;

static bool is_module_name(const char *word) {
    return *word && *word != '.' && word[strlen(word) - 1] != '.' && !strchr(word, '/') &&
           !strstr(word, "..");
}

bool is_dotted_name(const char *word) {
    struct stat status;
    return is_module_name(word) && strcmp(strrchr(word, '.') ?: "", ".py") != 0 &&
           (stat(word, &status) != 0 || S_ISDIR(status.st_mode));
}

bool check_program(const Options *options) {
    if (!options->module)
        return options->code || check_readable(options->operands[0]);
    return is_module_name(options->module) ||
           complain("-m takes a module's full name, such as pkg.train, not '%s'", options->module);
}

const char *program_name(const Options *options) {
    if (options->module)
        return found.file ?: options->module;
    return options->code ? CODE_NAME : options->operands[0];
}

void enter_program(const Options *options) {
    if (program_is_file(options)) {
        enter_file(options->operands, options->operand_count);
        return;
    }
    char *folder = options->module ? absolute_path("") : xstrdup("");
    set_arguments(options->module ? "-m" : "-c", options->operands, options->operand_count);
    set_search_path(folder);
    free(folder);
}

static Value raise_no_module(const char *name, const char *wanted) {
    if (is_library_module(name))
        return raise_unsupported(&ImportError, "running %s as a program is not supported", wanted);
    if (!found.is_package)
        return raise_error(&ModuleNotFoundError, "No module named '%s'", name);
    return raise_error(&ImportError,
                       "No module named '%s'; '%s' is a package and cannot be directly executed",
                       name, wanted);
}

static Value compile_module(const char *wanted) {
    OWNED Value code = find_module_code(wanted, &found.is_package);
    OWNED Value name = str_printf(found.is_package ? "%s.__main__" : "%s", wanted);
    bool is_package = false;
    if (!is_null(code) && found.is_package)
        replace(&code, find_module_code(str_text(name), &is_package));
    if (is_null(code))
        return NULL_VALUE;
    if (is_none(code) || is_package)
        return raise_no_module(str_text(name), wanted);
    found.file = str_text(str_intern(((Code *)as_object(code))->source->path));
    return take(&code);
}

Value compile_program(const Options *options) {
    enter_program(options);
    if (options->code)
        return code_compile(options->code, strlen(options->code), CODE_NAME, COMPILE_MODULE,
                            ROLE_USER);
    return options->module ? compile_module(options->module) : compile_file(options->operands[0]);
}

static bool describe_main(Value module, const char *name) {
    const char *dot = strrchr(name, '.');
    int length = found.is_package ? (int)strlen(name) : dot ? (int)(dot - name) : 0;
    OWNED Value file = str_from_system(found.file);
    module_add(module, "__package__", str_printf("%.*s", length, name));
    module_add(module, "__file__", retain(file));
    return set_item(vm.argv, int_of(0), file);
}

Value run_main(const Options *options) {
    if (program_is_file(options))
        return run_file("__main__", options->operands, options->operand_count);
    OWNED Value module = module_new(NAME("__main__"));
    module_add(module, "__package__", NONE);
    dict_set(as_object(vm.modules), NAME("__main__"), module);
    OWNED Value code = compile_program(options);
    if (is_null(code) || (options->module && !describe_main(module, options->module)))
        return NULL_VALUE;
    release(run_code(code, value_of(module_dict(module)), NULL_VALUE));
    return error_pending() ? NULL_VALUE : take(&module);
}
