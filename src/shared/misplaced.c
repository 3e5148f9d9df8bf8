#include "src/shared/misplaced.h"

#include "interp/object/exception.h"
#include "interp/object/int.h"
#include "interp/object/module.h"
#include "interp/object/native.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/vm/frame.h"
#include "interp/vm/vm.h"

static struct {
    const Options *options;
    const Option *option; // NULL if there is none to watch
    bool is_read;
} suspect;

static const Option *option_in(const Option *table, const char *word) {
    size_t length = strcspn(word, "=");
    for (const Option *option = table; option && option->name; option++)
        if (strncmp(word, "--", 2) == 0 && strlen(option->name) + 2 == length &&
            strncmp(option->name, word + 2, length - 2) == 0)
            return option;
    return NULL;
}

// The bridge only hands the list on, and `sys.argv[0]` is no argument.
static bool reads_arguments(const Frame *frame) {
    if (frame->code->source->role == ROLE_BRIDGE)
        return false;
    const Instruction *here = &frame->code->instructions[frame->pc];
    return here->opcode != OPCODE_LOAD_ATTR || here[1].opcode != OPCODE_LOAD_CONST ||
           here[2].opcode != OPCODE_BINARY_SUBSCR ||
           !value_same(frame->code->constants[here[1].argument], int_of(0));
}

// Stands as `sys.__getattr__`, while `argv` is out of the module's dict.
static Value get_missing(const Value *args) {
    if (!is_str(args[0]) || strcmp(str_text(args[0]), "argv") != 0)
        return raise_error(&AttributeError, "module 'sys' has no such attribute");
    suspect.is_read |= reads_arguments(vm.frame);
    return retain(vm.argv);
}

bool misplaced_watch(const Options *options) {
    static const Option help[] = {{"help"}, {0}};
    static const NativeDef getter = {"__getattr__", get_missing, "name, /", PURE};
    suspect.options = options;
    for (int i = 0; i < options->operand_count && !suspect.option; i++) {
        const char *word = options->operands[i];
        if (strcmp(word, "--") == 0)
            break;
        suspect.option = option_in(common_options, word)
                             ?: option_in(options->command->options, word) ?: option_in(help, word);
    }
    if (!suspect.option)
        return true;
    OWNED Value sys = import_module("sys");
    dict_delete(module_dict(sys), NAME("argv"));
    module_add(sys, "__getattr__", native_new(&getter, NULL));
    release(call_library("_arguments", "watch_host", NO_ARGS));
    return !error_pending();
}

char *misplaced_complaint(void) {
    const Option *option = suspect.option;
    suspect.option = NULL;
    if (!option || suspect.is_read)
        return NULL;
    OWNED Value is_read = call_library("_arguments", "host_has_read", NO_ARGS);
    report_ignored_error("asking whether the arguments were read");
    if (is_null(is_read) || truth(is_read))
        return NULL;
    const Options *options = suspect.options;
    const char *program = options->module ? "-m MODULE" : options->code ? "-c CODE" : "FILE";
    return xformat("--%s went to the program, which never read it; Sotto's options come first: "
                   "sotto %s --%s%s%s %s",
                   option->name, options->command->name, option->name, option->value ? " " : "",
                   option->value ?: "", program);
}
