#include "interp/object/exception.h"
#include "interp/object/list.h"
#include "interp/object/str.h"
#include "interp/vm/vm.h"

int main(int argc, char **argv) {
    if (argc < 3 || strcmp(argv[1], "run") != 0) {
        fputs("usage: sotto run FILE [ARG...]\n", stderr);
        return 2;
    }
    vm_start();
    for (int i = 2; i < argc; i++) {
        OWNED Value argument = str_from_system(argv[i]);
        list_append(as_object(vm.argv), argument);
    }
    const char *slash = strrchr(argv[2], '/');
    Value folder = str_printf("%.*s", slash ? (int)(slash - argv[2]) : 0, argv[2]);
    list_append(as_object(vm.path), folder);
    release(folder);
    release(import_file(argv[2], "__main__"));
    Value error = error_take();
    int code = !is_null(error);
    if (is_a(error, &SystemExit)) {
        Value status = stop_iteration_value(error);
        code = is_number(status) ? (int)status.raw.i : !is_none(status);
    } else if (code) {
        Buffer text = {0};
        exception_format(&text, error);
        fflush(stdout);
        fputs(buffer_text(&text), stderr);
        vec_free(&text);
    }
    release(error);
    vm_stop();
    return code;
}
