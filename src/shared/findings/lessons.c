#include "src/shared/findings/lessons.h"

#include "src/shared/findings/wording.h"

typedef struct {
    const char *why, *fix, *example, *fixed;
} Advice;

// clang-format off
#define IMPORT "import $Package\n\n"
#define DEF(parameters) "@$Capture\ndef f(" parameters "):\n"
#define TORCH(parameters) "import torch\n\n@torch.compile\ndef f(" parameters "):\n"
#define CALL "\nf($ones([3]))\n"

static const Advice break_advice[BREAK_REASON_COUNT] = {
    [BREAK_TENSOR_BRANCH] = {
        "A trace knows a tensor's shape but not its elements, so it cannot tell which way `if`, "
        "`while`, `and`, `or` or `assert` will go. The graph ends, Python tests the value, and "
        "another graph begins.",
        "compute both sides and choose with `$where(condition, a, b)`, or test the value "
        "outside the captured function",
        IMPORT DEF("x")
        "    if x.sum() > 0:\n"
        "        return x * 2\n"
        "    return x - 1\n" CALL,
        IMPORT DEF("x")
        "    return $where(x.sum() > 0, x * 2, x - 1)\n" CALL},
    [BREAK_TENSOR_VALUE] = {
        "`item`, `tolist`, `float`, `int` and formatting all need a tensor's elements, "
        "which exist only once the graph has run.",
        "keep the value as a tensor, and convert it after the captured function has returned",
        IMPORT DEF("x")
        "    return x / x.max().item()\n" CALL,
        IMPORT DEF("x")
        "    return x / x.max()\n" CALL},
    [BREAK_TENSOR_SHAPE] = {
        "A graph can compute with a size that depends on data, as that of `x[mask]` or `nonzero` does. "
        "But Python cannot branch on such a size or loop over it until the graph has run.",
        "use the size only in arithmetic and in shapes, or count with a tensor, such as `mask.sum()`",
        IMPORT DEF("x")
        "    kept = x[x > 0]\n"
        "    return kept.sum() / max(len(kept), 1)\n" CALL,
        IMPORT DEF("x")
        "    kept = (x > 0).$Cast(x.dtype)\n"
        "    return (x * kept).sum() / kept.sum().clip(min=1)\n" CALL},
    [BREAK_TENSOR_ALIAS] = {
        "A graph takes its inputs for separate buffers. If two are views of one storage, it cannot "
        "show a write through one to a read through the other.",
        "compute a new tensor instead of writing in place, or pass a `clone()` of one of the views",
        IMPORT DEF("x, head")
        "    head.add_(head)\n"
        "    return x * 2\n\n"
        "x = $ones([4])\n"
        "f(x, x[:2])\n",
        IMPORT DEF("x")
        "    head = x[:2] + x[:2]\n"
        "    return $concat([head, x[2:]]) * 2\n\n"
        "f($ones([4]))\n"},
    [BREAK_AUTOGRAD] = {
        "A backward pass can be part of a graph only if its forward pass is too. History from "
        "before the trace, and the hooks on that or on a parameter, can differ on each call.",
        "run the forward and backward passes in the same captured function, or call `backward` "
        "outside it",
        IMPORT DEF("loss")
        "    loss.backward()\n\n"
        "w = $Tensor([1.0, 2.0], $NeedsGradient)\n"
        "f((w * w).sum())\n",
        IMPORT DEF("w")
        "    return (w * w).sum()\n\n"
        "f($Tensor([1.0, 2.0], $NeedsGradient)).backward()\n"},
    [BREAK_NATIVE_CALL] = {
        "An entry repeats tensor ops and changes to Python objects. It cannot repeat output, or "
        "read a clock, a file or Python's random numbers, so Python makes that call itself.",
        "make the call outside the captured function, and pass its result in or its argument out",
        IMPORT DEF("x")
        "    y = x * 2\n"
        "    print(y)\n"
        "    return y + 1\n" CALL,
        IMPORT DEF("x")
        "    y = x * 2\n"
        "    return y + 1, y\n\n"
        "result, y = f($ones([3]))\n"
        "print(y)\n"},
    [BREAK_HOST_CALL] = {
        "A module that Sotto does not bring runs in CPython, where no trace can follow. A trace "
        "can read what one of its objects plainly holds, such as `args.scale`, but any call, write "
        "or computed attribute is made by Python itself.",
        "make the call outside the captured function, and pass its result in",
        "import statistics\n" IMPORT DEF("x, sizes")
        "    return x * statistics.mean(sizes)\n\n"
        "f($ones([3]), [2, 4])\n",
        "import statistics\n" IMPORT DEF("x, scale")
        "    return x * scale\n\n"
        "f($ones([3]), statistics.mean([2, 4]))\n"},
    [BREAK_IDENTITY] = {
        "An object made in a trace is made anew on each call, at another address. `id`, and the "
        "hash and `repr` that objects have by default, depend on that address.",
        "key by a name or an index instead of by the object, or make the object outside",
        IMPORT DEF("x")
        "    y = x * 2\n"
        "    return {y: \"doubled\"}\n" CALL,
        IMPORT DEF("x")
        "    y = x * 2\n"
        "    return {\"doubled\": y}\n" CALL},
    [BREAK_ITERATOR] = {
        "Advancing an iterator cannot be undone, and no guard can tell what it will give next.",
        "pass a list or a tuple, or call `next` outside and pass the item",
        IMPORT DEF("x, scales")
        "    return x * next(scales)\n\n"
        "f($ones([3]), iter([2, 3]))\n",
        IMPORT DEF("x, scale")
        "    return x * scale\n\n"
        "f($ones([3]), next(iter([2, 3])))\n"},
    [BREAK_FINALIZER] = {
        "An entry does not make the objects that die within it, so their `__del__` would not run.",
        "make the object outside the captured function, or clean up with `with` instead of "
        "`__del__`",
        IMPORT "class Lease:\n"
        "    def __del__(self):\n"
        "        pass\n\n" DEF("x")
        "    lease = Lease()\n"
        "    return x * 2\n" CALL,
        IMPORT "class Lease:\n"
        "    def __del__(self):\n"
        "        pass\n\n" DEF("x")
        "    return x * 2\n\n"
        "lease = Lease()" CALL},
    [BREAK_CLASS] = {
        "Traces guard classes by identity, and a `class` statement makes a new one each time.",
        "define the class once, at the top of the module",
        IMPORT DEF("x")
        "    class Config:\n"
        "        scale = 2\n"
        "    return x * Config.scale\n" CALL,
        IMPORT "class Config:\n"
        "    scale = 2\n\n" DEF("x")
        "    return x * Config.scale\n" CALL},
    [BREAK_IMPORT] = {
        "The first import of one of your modules runs it, which must happen exactly once. Later "
        "calls find it loaded, and are translated again.",
        "move the import to the top of the module",
        IMPORT "with open(\"settings.py\", \"w\") as file:\n"
        "    file.write(\"SCALE = 2\")\n\n" DEF("x")
        "    import settings\n"
        "    return x * settings.SCALE\n" CALL,
        IMPORT "with open(\"settings.py\", \"w\") as file:\n"
        "    file.write(\"SCALE = 2\")\n"
        "import settings\n\n" DEF("x")
        "    return x * settings.SCALE\n" CALL},
    [BREAK_UNROLL] = {
        "A trace writes out every turn of a loop. One that passes the limit UNROLL_STEPS is cut "
        "after its first turn, and each further turn runs under an entry of its own. The functions "
        "that it calls count only towards the far higher TRACE_STEPS and GRAPH_OPS.",
        "replace the loop with a tensor op, or capture only its body and loop outside",
        IMPORT DEF("x")
        "    total = 0\n"
        "    for i in range(40000):\n"
        "        total += 2\n"
        "    return x * total\n" CALL,
        IMPORT DEF("x")
        "    return x * $full([40000], 2.0).sum()\n" CALL},
    [BREAK_SUSPENDED] = {
        "A break in a loop leaves its iterator to the interpreter. That follows from the break, "
        "and is not reported as another.",
        "fix the break inside the loop"},
    [BREAK_INTERRUPT] = {
        "Ctrl-C abandons a trace, so that the interpreter can raise KeyboardInterrupt.",
        "run the program again"},
    [BREAK_INTROSPECTION] = {
        "`compile`, and `eval` or `exec` of a string, make code that no guard can vouch for. "
"`sys._getframe`, which `inspect`, `logging` and `warnings` use, needs real frames.",
        "write the code as a function, and choose among functions with a dict",
        IMPORT DEF("x")
        "    return eval(\"x * 2\")\n" CALL,
        IMPORT "RULES = {\"double\": lambda x: x * 2}\n\n" DEF("x")
        "    return RULES[\"double\"](x)\n" CALL},
    [BREAK_FALLBACK] = {
        "`$FallBack` runs the rest of its caller eagerly, though not the functions that it "
        "calls. The report's `fallback_sites` gives it the code `explicit`.",
        "remove the call of `$FallBack`",
        IMPORT DEF("x")
        "    $FallBack\n"
        "    return x * 2\n" CALL,
        IMPORT DEF("x")
        "    return x * 2\n" CALL},
    [BREAK_FORCED] = {
        "`--break-at` and `sotto.forced_break` stop every trace early, to test resuming.",
        "run without the stress mode"},
    [BREAK_EXPLICIT] = {
        "`$Break` ends the graph where it is called, as does a function that was marked "
        "to break.",
        "remove the call or the mark, or accept the break with a baseline",
        IMPORT DEF("x")
        "    y = x * 2\n"
        "    $Break\n"
        "    return y + 1\n" CALL,
        IMPORT DEF("x")
        "    y = x * 2\n"
        "    return y + 1\n" CALL},
};

static const Advice fallback_advice[FALLBACK_REASON_COUNT] = {
    [FALLBACK_CACHE_FULL] = {
        "An instruction holds at most ENTRIES_PER_KEY entries. After that, each call that fits "
        "none of them runs uncaptured.",
        "remove the cause of the retranslations that filled the cache",
        IMPORT DEF("x, name")
        "    return {name: x * 2}\n\n"
        "for step in range(25):\n"
        "    f($ones([3]), f\"step {step}\")\n",
        IMPORT DEF("x")
        "    return x * 2\n\n"
        "for step in range(25):\n"
        "    {f\"step {step}\": f($ones([3]))}\n"},
    [FALLBACK_KERNEL_FAULT] = {
        "When an op fails on its data, as with an index out of range, the entry's work is dropped "
        "and its segment is interpreted, so that the exception is raised in the right place.",
        "keep the data valid, for instance with `$clip` on indices, instead of catching the "
        "error",
        IMPORT DEF("x, index")
        "    try:\n"
        "        return x[index]\n"
        "    except Exception:\n"
        "        return x[-1:]\n\n"
        "f($ones([3]), $Tensor([7]))\n",
        IMPORT DEF("x, index")
        "    return x[$clip(index, 0, 2)]\n\n"
        "f($ones([3]), $Tensor([7]))\n"},
    [FALLBACK_GENERATOR] = {
        "Calling a generator function runs none of its body. That runs later, as the caller "
        "iterates, and by then the captured call is over.",
        "capture the function that iterates, or the one that computes each item",
        IMPORT DEF("x")
        "    for _ in range(2):\n"
        "        x = x * 2\n"
        "        yield x\n\n"
        "list(f($ones([3])))\n",
        IMPORT DEF("x")
        "    return x * 2\n\n"
        "def doublings(x):\n"
        "    for _ in range(2):\n"
        "        x = f(x)\n"
        "        yield x\n\n"
        "list(doublings($ones([3])))\n"},
    [FALLBACK_FINALIZER] = {
        "An entry changes everything at once, so it cannot run `__del__`, a weak reference's "
        "callback or a suspended generator's `finally` at the line that drops the object.",
        "let go of the object outside the captured function",
        IMPORT "class Lease:\n"
        "    def __del__(self):\n"
        "        pass\n\n"
        "leases = [Lease()]\n\n" DEF("x")
        "    leases.clear()\n"
        "    return x * 2\n" CALL,
        IMPORT "class Lease:\n"
        "    def __del__(self):\n"
        "        pass\n\n"
        "leases = [Lease()]\n\n" DEF("x")
        "    return x * 2\n\n"
        "leases.clear()" CALL},
    [FALLBACK_UNSTABLE] = {
        "Something that the trace had read changed before its entry first ran. Only a finalizer or "
        "a weak reference's callback can do that.",
        "keep finalizers from changing what the captured function reads"},
    [FALLBACK_CREATE_GRAPH] = {
        "The backward pass of a captured call is itself one graph. With `create_graph=True` each "
        "of its ops must be recorded for the next derivative, so they run one by one.",
        "take the derivative of uncaptured code, and capture only what uses it$OrGradInside",
        IMPORT DEF("x")
        "    return (x * x * x).sum()\n\n"
        "x = $Tensor([2.0], $NeedsGradient)\n"
        "$Grad(f(x), x, create_graph=True)\n",
        IMPORT DEF("slope")
        "    return (slope * slope).sum()\n\n"
        "x = $Tensor([2.0], $NeedsGradient)\n"
        "f($Grad((x * x * x).sum(), x, create_graph=True)[0])\n"},
    [FALLBACK_SWITCHED_OFF] = {
        "While the switch is off, a function that was given to `$Capture` runs as if it had not "
        "been. Nothing is known of how that call would be captured.",
        "call `$SwitchOn` first",
        IMPORT DEF("x")
        "    return x * 2\n\n"
        "$SwitchOff" CALL,
        IMPORT DEF("x")
        "    return x * 2\n\n"
        "$SwitchOn" CALL},
};

static const Advice check_advice[CHECK_REASON_COUNT] = {
    [CHECK_RETRANSLATION] = {
        "An entry holds only for what its trace relied on. A number or size that changes becomes "
        "symbolic, at the price of one more translation, unless Python needs its value. Any other "
        "change costs a translation for each new value. The finding names the first guard that "
        "failed in the entry that came closest to fitting.",
        "keep the value the same from call to call, or pass it as a tensor",
        IMPORT DEF("x, repeats")
        "    for _ in range(repeats):\n"
        "        x = x * 2\n"
        "    return x\n\n"
        "for repeats in (2, 3, 4):\n"
        "    f($ones([3]), repeats)\n",
        IMPORT DEF("x, repeats")
        "    return x * 2**repeats\n\n"
        "for repeats in (2.0, 3.0, 4.0):\n"
        "    f($ones([3]), $Tensor(repeats))\n"},
    [CHECK_PADDLE] = {
        "Sotto captures more than Paddle does. When a small function with this construct was run "
        "under Paddle 3.3.1, its SOT broke the graph, ran the function eagerly or raised an error. "
        "The finding gives Paddle's name for the reason.",
        "do it outside the captured function, or write it in another way"},
    [CHECK_PADDLE_UNKNOWN] = {
        "The rules were learnt by running Paddle, and none covers this operation on these kinds of "
        "operand. Paddle may well capture it, but the check cannot say so. It is a warning while "
        "something else fails, and otherwise leaves the check without a verdict.",
        "try it under Paddle, and if it is captured there, accept it with `--baseline`"},
    [CHECK_PADDLE_RETRANSLATION] = {
        "Paddle guards more than Sotto does: each float by its value, each of its own layers by "
        "identity, all of a list or dict that is used, and each int or size whose value Python "
        "needs. After 20 translations it runs the function eagerly for good.",
        "keep the value constant, or pass it as a tensor",
        "import paddle\n\n@paddle.jit.to_static\ndef f(x, scale):\n"
        "    return x * scale\n\n"
        "for scale in (0.5, 0.4, 0.3):\n"
        "    f(paddle.ones([3]), scale)\n",
        "import paddle\n\n@paddle.jit.to_static\ndef f(x, scale):\n"
        "    return x * scale\n\n"
        "for scale in (0.5, 0.4, 0.3):\n"
        "    f(paddle.ones([3]), paddle.to_tensor(scale))\n"},
    [CHECK_DYNAMO] = {
        "Sotto captures some things that PyTorch 2.16.0 does not. Here Dynamo breaks the graph, "
        "runs the function eagerly or raises an error, as it always does under `fullgraph=True`. "
        "The finding begins with Dynamo's name for the reason.",
        "do it outside the compiled function, or write it in another way",
        TORCH("x")
        "    return x[x > 0].sum()\n\n"
        "f(torch.ones(3))\n",
        TORCH("x")
        "    return torch.where(x > 0, x, 0).sum()\n\n"
        "f(torch.ones(3))\n"},
    [CHECK_DYNAMO_UNKNOWN] = {
        "Each rule about Dynamo was tested against PyTorch 2.16.0, and none covers this function "
        "or these operands. Dynamo may well capture it, but the check cannot say so. It is a "
        "warning while something else fails, and otherwise leaves the check without a verdict.",
        "ask PyTorch with `--confirm`, and if it is captured there, accept it with `--baseline`"},
    [CHECK_DYNAMO_RETRANSLATION] = {
        "Dynamo guards more than Sotto does: each size of 0 or 1, the length of each list, and "
        "the value of each int in a global or a module. After `recompile_limit` compilations it "
        "runs other calls eagerly, or raises under `fullgraph=True`.",
        "keep the value constant, or pass it as a tensor",
        TORCH("x")
        "    return x * SCALE\n\n"
        "for SCALE in (2, 3, 4):\n"
        "    f(torch.ones(3))\n",
        TORCH("x, scale")
        "    return x * scale\n\n"
        "for scale in (2, 3, 4):\n"
        "    f(torch.ones(3), torch.tensor(scale))\n"},
    [CHECK_BUDGET] = {
        "The budget covers the whole run. Each captured function costs a translation, and so does "
        "each retranslation and each place where a trace resumes after a break.",
        "remove breaks and retranslations, or raise the budget"},
    [CHECK_UNTRACED] = {
        "A check sees only the paths that the program takes. Code that follows a break in a "
        "generator, a property or a sort key is not traced either, until that break is fixed.",
        "call the function with inputs that lead here",
        IMPORT DEF("x, verbose=False")
        "    if verbose:\n"
        "        x = x + 1\n"
        "    return x * 2\n" CALL,
        IMPORT DEF("x, verbose=False")
        "    if verbose:\n"
        "        x = x + 1\n"
        "    return x * 2\n" CALL
        "f($ones([3]), verbose=True)\n"},
    [CHECK_DATA_NEEDED] = {
        "Under `--shapes-only`, weights and inputs have no elements. The program ends where Python "
        "first needs one, and the check does not pass.",
        "remove the use of the value, or check a small model without `--shapes-only`"},
    [CHECK_PROMISE] = {
        "These raise `sotto.BrokenPromise`, which counts even if the program catches it. The rest "
        "of that call goes unchecked.",
        "remove the break or the retranslation that the message names",
        "import sotto\n" IMPORT "@sotto.no_breaks\n" DEF("x")
        "    return x / x.max().item()\n" CALL,
        "import sotto\n" IMPORT "@sotto.no_breaks\n" DEF("x")
        "    return x / x.max()\n" CALL},
    [CHECK_MISMATCH] = {
        "Each run of an entry is compared with interpreting the same code, bit for bit. A "
        "difference is a bug in Sotto, unless it comes from the program's own `sotto.assert_same`.",
        "try `--backend replay`: if that agrees, the fault is in the back end"},
    [CHECK_NOTHING_CAPTURED] = {
        "Only captured calls are checked, so a run with none shows nothing.",
        "call a function wrapped in `$Capture`, name one with `--capture NAME`, or give "
        "`--model EXPR --input SPEC`",
        IMPORT "def f(x):\n"
        "    return x * 2\n" CALL,
        IMPORT DEF("x")
        "    return x * 2\n" CALL},
    [CHECK_ALWAYS_RAISED] = {
        "The program caught the exception each time, so what follows the line that raises was never "
        "checked.",
        "call the function at least once with inputs that it accepts",
        IMPORT DEF("x")
        "    return x.reshape([-1, 5000])\n"
        "try:\n"
        "    f($ones([2]))\n"
        "except (ValueError, RuntimeError):\n"
        "    pass\n",
        IMPORT DEF("x")
        "    return x.reshape([-1, 1])\n" CALL},
    [CHECK_MISPLACED] = {
        "Whatever follows FILE belongs to the program. This one never looked at its arguments, so "
        "the option had no effect.",
        "put the option before FILE"},
    [CHECK_TARGET] = {
        "NAME is matched against the end of `module.Class.function`, for each `def` and `class` "
        "that your own modules run.",
        "give the name as its `def` or `class` spells it, and have the program call it"},
    [CHECK_PROGRAM_FAILED] = {
        "What the program would have done next went unchecked. The findings up to that point are "
        "still shown.",
        "make the program pass under `sotto run` first",
        IMPORT DEF("x")
        "    return x.reshape([2, 2])\n" CALL,
        IMPORT DEF("x")
        "    return x.reshape([3, 1])\n" CALL},
    [CHECK_UNSUPPORTED] = {
        "Sotto has only part of $Title and NumPy, and with no Python installed, only part of "
        "Python's library. A program that catches the error goes on by a path that it would not "
        "take under $Title, so that gives no verdict either.",
        "take the verdict from the installed framework with `--confirm`; or do without it, or leave "
        "it out of the check with `--model` or a smaller driver",
        "import sys\n" IMPORT "sys.settrace(None)\n\n" DEF("x")
        "    return x * 2\n" CALL,
        IMPORT DEF("x")
        "    return x * 2\n" CALL},
    [CHECK_NOT_INSTALLED] = {
        "Python would stop at such an import. A check goes on, so that a model can be checked "
        "without the packages that only its training or plotting needs, and fails if one is used.",
        "install them, or choose with `--python` an environment that has them",
        "import visualdl_plugins\n" IMPORT DEF("x")
        "    return x * 2\n" CALL,
        IMPORT DEF("x")
        "    return x * 2\n" CALL},
    [CHECK_WAITED] = {
        "A check imports a hosted package only when its name is first read. So whatever else the "
        "import does happens later than under Python, or not at all.",
        "if the program counts on such an effect, put the import under `try` and `except "
        "ImportError`, where it runs at once"},
    [CHECK_RANKS_DIFFER] = {
        "At each collective, all ranks wait for the one that is translating. So a job pays for "
        "every translation that any rank makes at a step of its own.",
        "give all ranks the same shapes and the same branches; a finding that begins with `on "
        "rank` shows where they part"},
    [CHECK_HOST] = {
        "Modules that Sotto does not bring run in a Python process beside it. Without that "
        "process, what the program did next says nothing about what it would do under Python.",
        "see whether the same call works under that Python alone, or choose another with "
        "`--python`"},
    [CHECK_BACKEND] = {
        "Sotto never switches to another back end by itself.",
        "keep the plug-ins beside the program, or choose another `--backend`"},
    [CHECK_CAPTURE_LOST] = {
        "A function that runs uncaptured has no findings, which would look like a fix. So a "
        "baseline lists the captured functions that its check called.",
        "capture and call it again, or if the change is meant, run with `--update-baseline`"},
    [CHECK_BASELINE] = {
        "An entry that no longer matches anything would let the same problem come back unnoticed.",
        "run again with `--update-baseline`"},
};
// clang-format on

#define SIZE_FIX                                                                             \
    "compute it with Python's numbers: `x.shape` gives ints, where `$SizeAsTensor` gives a " \
    "tensor"
#define SETTING_FIX                                                                             \
    "this value does not come from the call's data, so keep it as a Python number: convert it " \
    "with `float`, `bool` or `tolist` where it is set, as in `__init__`"

// Fixes for particular culprits, each given as the beginning of a name. That of a branch on data is
// the statement that it is in.
static const struct {
    BreakReason reason;
    const char *culprit, *fix;
} special_fixes[] = {
    {BREAK_TENSOR_BRANCH, "a setting", SETTING_FIX},
    {BREAK_TENSOR_BRANCH, "a size", SIZE_FIX},
    {BREAK_TENSOR_BRANCH, "a parameter",
     "to ask whether the parameter is there, test a bool that `__init__` sets; to go by its value, "
     "use `$where`"},
    {BREAK_TENSOR_BRANCH, "an array",
     "compute both sides and choose with `np.where`; or if the array is a setting, pass a Python "
     "number in its place"},
    {BREAK_TENSOR_BRANCH, "assert ", "return the condition, and assert it after the captured call"},
    {BREAK_TENSOR_BRANCH, "while ",
     "capture only the loop's body; or run a fixed number of turns, and hold what has finished "
     "with `$where`"},
    {BREAK_TENSOR_VALUE, "a setting", SETTING_FIX},
    {BREAK_TENSOR_VALUE, "a size", SIZE_FIX},
    {BREAK_TENSOR_VALUE, "an array",
     "keep the value as an array, as `keepdims=True` or a slice does; or if the array is a "
     "setting, pass Python numbers in its place"},
    {BREAK_TENSOR_VALUE, "bool",
     "use `$maximum`, `minimum`, `sort` or `logical_not` for Python's `max`, `min`, `sorted` "
     "or `not`"},
    {BREAK_TENSOR_VALUE, "repr", "return the tensor, and format it after the captured call"},
    {BREAK_TENSOR_VALUE, "math.", "use the $Title function of that name, which gives a tensor"},
    {BREAK_TENSOR_VALUE, "use as an integer",
     "pass the number as a Python int, or take it from a `shape`; in place of a loop over it, use "
     "a mask such as `$arange(most) < n`"},
    {BREAK_AUTOGRAD, "Tensor.register_hook",
     "register the hook once, outside the captured function; or put it on `x.clone()`"},
    {BREAK_AUTOGRAD, "a hook",
     "call `backward` outside the captured function, or change `.grad` after it in place of the "
     "hook"},
    {BREAK_AUTOGRAD, "Tensor.retain_grad", "call `$RetainGrad` where the tensor is computed"},
    {BREAK_NATIVE_CALL, "print",
     "return the value, or append it to a list, and print it after the captured call"},
    {BREAK_NATIVE_CALL, "time.", "time the captured call from outside it"},
    {BREAK_NATIVE_CALL, "Twister.",
     "draw with `$rand` or `$randint`, or draw outside and pass the number in"},
    {BREAK_UNROLL, "recursion", "make the recursion shallower, or capture only one level of it"},
    {BREAK_CLASS, "__class__", "make an object of the other class instead of changing `__class__`"},
};

static const struct {
    const char *once, *repeatedly;
} miss_hints[MISS_KIND_COUNT] = {
    [MISS_SIZE] = {"pad to one size; otherwise this is the price of making the size symbolic",
                   "pad to one size, or keep this one out of `range`, axes and strings; a size "
                   "of 0 is always fixed"},
    [MISS_NUMBER] = {"pass the number as a tensor; otherwise this is the price of making it "
                     "symbolic",
                     "Python needs this very number, for a `range`, an axis, a key or a string: "
                     "keep it constant, or compute with it as a tensor"},
    [MISS_COMPARISON] = {"each outcome has its own trace; keep the numbers on one side of it, or "
                         "make the choice outside the captured function"},
    [MISS_FLAG] = {"each setting has its own trace; keep it fixed if only one is meant"},
    [MISS_VALUE] = {"each value has its own trace; use it outside the captured function, or keep "
                    "it constant"},
    [MISS_TYPE] = {"give it the same type on every call, for instance 1.0 for 1, or an empty "
                   "tensor for None"},
    [MISS_TENSOR] = {"give the tensor the same dtype, rank, layout, `$GradientFlag` and "
                     "presence of `.grad` on every call"},
    [MISS_STRUCTURE] = {"keep the same length or keys on every call, or stack the items into one "
                        "tensor"},
    [MISS_IDENTITY] = {"make the object once, outside the captured function, and reuse it"},
    [MISS_ALIAS] = {"pass the same object twice on every call, or on none"},
};

static Lesson lesson_from(ReasonText reason, Advice advice) {
    return (Lesson){reason.code,        reason.meaning,         worded(advice.why),
                    worded(advice.fix), worded(advice.example), worded(advice.fixed)};
}

Lesson lesson_of_break(BreakReason reason, const char *culprit) {
    Lesson lesson = lesson_from(break_reasons[reason], break_advice[reason]);
    for (size_t i = 0; culprit && i < COUNT_OF(special_fixes); i++)
        if (special_fixes[i].reason == reason &&
            strncmp(culprit, special_fixes[i].culprit, strlen(special_fixes[i].culprit)) == 0)
            lesson.fix = worded(special_fixes[i].fix);
    return lesson;
}

// The code of an explicit fallback is also that of an explicit break, so it goes by its other one.
Lesson lesson_of_fallback(FallbackReason reason) {
    return reason == FALLBACK_EXPLICIT
               ? lesson_of_break(BREAK_FALLBACK, NULL)
               : lesson_from(fallback_reasons[reason], fallback_advice[reason]);
}

Lesson lesson_of_miss(MissKind kind, bool is_repeated) {
    Lesson lesson = lesson_of(CHECK_RETRANSLATION);
    lesson.fix =
        worded((is_repeated ? miss_hints[kind].repeatedly : NULL) ?: miss_hints[kind].once);
    return lesson;
}

Lesson lesson_of(CheckReason reason) {
#define X(constant, code, meaning) {code, meaning},
    static const ReasonText reasons[] = {CHECK_REASONS(X)};
#undef X
    return lesson_from(reasons[reason], check_advice[reason]);
}

Lesson lesson_at(size_t index) {
    if (index < BREAK_REASON_COUNT)
        return lesson_of_break((BreakReason)index, NULL);
    index -= BREAK_REASON_COUNT;
    return index < FALLBACK_REASON_COUNT ? lesson_of_fallback((FallbackReason)index)
                                         : lesson_of((CheckReason)(index - FALLBACK_REASON_COUNT));
}

bool lesson_is_repeat(size_t index) {
    return index == BREAK_REASON_COUNT + FALLBACK_EXPLICIT;
}

Lesson lesson_named(const char *code) {
    for (size_t i = 0; i < LESSON_COUNT; i++)
        if (strcmp(lesson_at(i).code, code) == 0)
            return lesson_at(i);
    return (Lesson){0};
}

Finding lesson_finding(Lesson lesson, Severity severity, Position position, char *message) {
    Finding finding = {lesson.code, severity, position, .fix = xstrdup(lesson.fix)};
    finding.message = message;
    return finding;
}
