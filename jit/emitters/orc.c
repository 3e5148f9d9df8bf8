// The LLVM emitter: it optimises a module, makes an object file of it, and has ORC link that.
#include "jit/emitters/orc.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>

// The vectors are explicit and the loops are final, so there is only tidying to do.
static const char PASSES[] = "function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)";
static const char TRIPLE[] = "x86_64-unknown-linux-gnu";

// Both last as long as the process.
static LLVMTargetMachineRef machine;
static LLVMOrcLLJITRef linker;

static bool succeeded(LLVMErrorRef outcome, char **error) {
    if (!outcome)
        return true;
    char *message = LLVMGetErrorMessage(outcome);
    *error = xformat("LLVM: %s", message);
    LLVMDisposeErrorMessage(message);
    return false;
}

// For the calls that return true on failure, and may leave a message either way.
static bool succeeded_with(LLVMBool has_failed, char **message, char **error) {
    if (has_failed)
        *error = xformat("LLVM: %s", *message);
    LLVMDisposeMessage(*message);
    *message = NULL;
    return !has_failed;
}

// Left alone, LLVM aborts when an allocation fails. Only its C++ interface can change that.
void set_new_handler(void (*handler)(void)) __asm__("_ZSt15set_new_handlerPFvvE");
void set_bad_alloc_handler(void (*handler)(void *, const char *, bool), void *context) __asm__(
    "_ZN4llvm31install_bad_alloc_error_handlerEPFvPvPKcbES0_");

static void on_bad_alloc(void *context, const char *reason, bool wants_diagnostics) {
    memory_ran_out();
}

static bool start(char **error) {
    if (linker)
        return true;
    set_new_handler(memory_ran_out);
    set_bad_alloc_handler(on_bad_alloc, NULL);
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMTargetRef target;
    char *message = NULL;
    if (!succeeded_with(LLVMGetTargetFromTriple(TRIPLE, &target, &message), &message, error))
        return false;
    if (!machine)
        machine = LLVMCreateTargetMachine(target, TRIPLE, "x86-64", "", LLVMCodeGenLevelLess,
                                          LLVMRelocPIC, LLVMCodeModelSmall);
    return succeeded(LLVMOrcCreateLLJIT(&linker, NULL), error);
}

// The module has a context of its own, and goes when that does.
static void discard(LLVMModuleRef module) {
    LLVMContextDispose(LLVMGetModuleContext(module));
}

static LLVMModuleRef optimised_module(const Unit *unit, char **error) {
    if (!start(error))
        return NULL;
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("sotto", LLVMContextCreate());
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetTarget(module, TRIPLE);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    for (size_t i = 0; i < unit->count; i++)
        orc_translate(module, &unit->routines[i], unit->level_name);

    char *message = NULL;
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    bool is_ready = succeeded_with(LLVMVerifyModule(module, LLVMReturnStatusAction, &message),
                                   &message, error) &&
                    succeeded(LLVMRunPasses(module, PASSES, machine, options), error);
    LLVMDisposePassBuilderOptions(options);
    if (is_ready)
        return module;
    discard(module);
    return NULL;
}

static LLVMMemoryBufferRef generate(const Unit *unit, LLVMCodeGenFileType type, char **error) {
    LLVMModuleRef module = optimised_module(unit, error);
    if (!module)
        return NULL;
    LLVMMemoryBufferRef file;
    char *message = NULL;
    LLVMBool has_failed =
        LLVMTargetMachineEmitToMemoryBuffer(machine, module, type, &message, &file);
    discard(module);
    if (succeeded_with(has_failed, &message, error))
        return file;
    LLVMDisposeMemoryBuffer(file);
    return NULL;
}

static void release(void *tracker) {
    LLVMConsumeError(LLVMOrcResourceTrackerRemove(tracker));
    LLVMOrcReleaseResourceTracker(tracker);
}

static void *compile(const Unit *unit, char **error) {
    LLVMMemoryBufferRef object = generate(unit, LLVMObjectFile, error);
    if (!object)
        return NULL;
    LLVMOrcResourceTrackerRef tracker =
        LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(linker));
    bool is_linked = succeeded(LLVMOrcLLJITAddObjectFileWithRT(linker, tracker, object), error);
    for (size_t i = 0; is_linked && i < unit->count; i++) {
        LLVMOrcExecutorAddress address;
        is_linked = succeeded(LLVMOrcLLJITLookup(linker, &address, unit->routines[i].name), error);
        unit->routines[i].code = (KernelCode)address; // NOLINT(performance-no-int-to-ptr)
    }
    if (is_linked)
        return tracker;
    release(tracker);
    return NULL;
}

static char *list_ir(const Unit *unit, char **error) {
    LLVMModuleRef module = optimised_module(unit, error);
    if (!module)
        return NULL;
    char *printed = LLVMPrintModuleToString(module), *text = xstrdup(printed);
    LLVMDisposeMessage(printed);
    discard(module);
    return text;
}

static char *list(const Unit *unit, Listing listing, char **error) {
    if (listing == LISTING_IR)
        return list_ir(unit, error);
    LLVMMemoryBufferRef file = generate(unit, LLVMAssemblyFile, error);
    if (!file)
        return NULL;
    char *text = xformat("%.*s", (int)LLVMGetBufferSize(file), LLVMGetBufferStart(file));
    LLVMDisposeMemoryBuffer(file);
    return text;
}

const Emitter sotto_emitter = {{16, 16, 32, 64}, compile, release, list};
