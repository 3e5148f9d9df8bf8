"""Compares layers and published models with Paddle, and checks that they are captured whole.

Each case runs under Paddle and under Sotto with the same weights and inputs. It passes if its state
has the same keys; its outputs, gradients and state agree; and, at three batch sizes, captured is
eager bit for bit with no break but those listed. Without FOLDER, only the layers are run.
"""

import argparse
import json
import math
import re
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
TOLERANCE = 1e-4  # of the largest magnitude in Paddle's result
GRADIENT_TOLERANCE = 1e-3

# The name of each checkout in FOLDER, its repository on GitHub, and the commit.
REPOSITORIES = {
    "PaddleViT": ("BR-IDL/PaddleViT", "5ac7d89d4fd0e3235d055ff15d5b1b1315499d70"),
    "PaddleRec": ("PaddlePaddle/PaddleRec", "656326adf3c4117c11ec0eff5e8f61acd8191c2a"),
    "PaddleOCR": ("vn-anhnth/PaddleOCR", "02bd06c5b2c171cdd92f5983291d6ce3941653ed"),
}


@dataclass
class Case:
    """`inputs` may use `real(*shape)`, `ids(limit, *shape)` and the batch size `B`."""

    file: str
    call: str
    inputs: str
    breaks: int = 0  # the places at which the model's own code needs a tensor's value
    training: bool = False
    backward: bool = True  # off for an LSTM, whose backward pass in Paddle is for training mode


VIT = "PaddleViT/image_classification"
REC = "PaddleRec/models"
OCR = "PaddleOCR/ppocr/modeling"
IMAGE = "real(B, 3, 32, 32)"
FIELDS = "[ids(100, B, 1) for _ in range(6)], real(B, 5)"
PYRAMID = "[real(B, 4 + 2 * level, 16 >> level, 16 >> level) for level in range(4)]"

MODELS = [
    Case(
        f"{VIT}/ViT/vit.py",
        "VisionTransformer(image_size=32, patch_size=8, num_classes=10, embed_dim=32, depth=2, "
        "num_heads=4)",
        IMAGE,
    ),
    Case(
        f"{REC}/rank/deepfm/net.py",
        "DeepFMLayer(1000, 9, 13, 26, [32, 16])",
        "[ids(1000, B, 1) for _ in range(26)], real(B, 13)",
    ),
    Case(
        f"{OCR}/heads/rec_att_head.py",
        "AttentionHead(in_channels=32, out_channels=38, hidden_size=16)",
        "real(B, 10, 32)",
    ),
    Case(
        f"{VIT}/SwinTransformer/swin.py",
        "SwinTransformer(32, 4, 3, 10, 16, [2, 2], [2, 4], 4)",
        IMAGE,
    ),
    Case(
        f"{VIT}/ConvNeXt/convnext.py",
        "ConvNeXt(3, 10, depths=(1, 1, 1, 1), dims=(8, 16, 24, 32))",
        IMAGE,
    ),
    Case(f"{VIT}/MobileViT/mobilevit.py", "MobileViT(num_classes=10)", "real(B, 3, 64, 64)"),
    Case(
        f"{VIT}/PoolFormer/poolformer.py",
        "PoolFormer([1, 1], [8, 16], [2, 2], [True, True], num_classes=10)",
        IMAGE,
    ),
    Case(f"{VIT}/XCiT/xcit.py", "XCiT(32, 8, 3, 10, 32, 2, 4, eta=1.0)", IMAGE),
    Case(
        f"{VIT}/CSwin/cswin.py", "CSwinTransformer(32, 4, 3, 10, 16, [1, 1], [2, 4], [2, 4])", IMAGE
    ),
    Case(
        f"{VIT}/BEiT/beit.py",
        "Beit(32, 8, 3, 10, 32, 2, 4, init_values=0.1, use_rel_pos_bias=True)",
        IMAGE,
    ),
    Case(f"{REC}/rank/xdeepfm/net.py", "xDeepFMLayer(100, 4, 5, 6, [8, 4], [16, 8])", FIELDS),
    Case(f"{REC}/rank/dlrm/net.py", "DLRMLayer(5, [8, 4], 100, 4, [8, 6], 6)", FIELDS),
    Case(f"{REC}/rank/difm/net.py", "DIFM(6, 100, 4, 5, [8, 7], [8, 4], 4, 2)", FIELDS),
    Case(f"{REC}/multitask/ple/net.py", "PLELayer(12, 2, 2, 1, 8, 4, 2)", "real(B, 12)"),
    Case(
        f"{REC}/contentunderstanding/textcnn/net.py",
        "TextCNNLayer(50, 8, 3, cnn_dim=6)",
        "ids(50, B, 12)",
    ),
    Case(
        f"{OCR}/backbones/rec_svtrnet.py",
        "SVTRNet([32, 32], 3, [16, 24, 32], [1, 1, 1], [2, 2, 2], ['Local', 'Conv', 'Global'], "
        "out_char_num=8)",
        IMAGE,
    ),
    Case(
        f"{OCR}/backbones/rec_resnet_aster.py",
        "ResNet_ASTER()",
        "real(B, 3, 32, 16)",
        backward=False,
    ),
    Case(
        f"{OCR}/backbones/rec_densenet.py",
        "DenseNet(4, 0.5, True, False, 3)",
        f"({IMAGE}, None, None)",
    ),
    Case(f"{OCR}/transforms/tps.py", "TPS(3, 6, 0.1, 'small')", IMAGE),
    Case(f"{OCR}/necks/east_fpn.py", "EASTFPN([4, 6, 8, 10], 'small')", PYRAMID),
    Case(f"{OCR}/necks/csp_pan.py", "CSPPAN([4, 6, 8, 10], 8)", PYRAMID),
    Case(
        f"{OCR}/heads/rec_sar_head.py",
        "SARHead(8, 12, 8, 4, d_k=8)",
        "real(B, 8, 3, 5), [paddle.ones([B])]",
        breaks=2,
        backward=False,
    ),
]


def layer_cases() -> list[Case]:
    lines = (HERE / "models_layers.txt").read_text().splitlines()
    rows = [line.split(" <- ") for line in lines if line and not line.startswith("#")]
    return [
        Case("", call, inputs, training=True, breaks=int(breaks[0]) if breaks else 0)
        for call, inputs, *breaks in rows
    ]


def start(command: list[str], job: Path, log: Path) -> subprocess.Popen[bytes]:
    with log.open("wb") as output:
        worker = [str(HERE / "models_worker.py"), str(job)]
        return subprocess.Popen(command + worker, stdout=output, stderr=subprocess.STDOUT)


def finish(process: subprocess.Popen[bytes], seconds: float) -> None:
    try:
        process.wait(seconds)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def results_in(log: Path, count: int) -> list[dict[str, Any]]:
    text = log.read_text(errors="replace")
    found = dict(re.findall(r"^result (\d+) (.*)$", text, re.MULTILINE))
    ended = json.dumps({"error": f"the process ended early: {text[-300:]!r}"})
    return [json.loads(found.get(str(number), ended)) for number in range(count)]


def error_of(actual: list[float], expected: list[float]) -> float:
    """The largest difference, as a share of the largest magnitude. NaN agrees with nothing."""
    if len(actual) != len(expected):
        return math.inf
    gaps = [abs(a - b) for a, b in zip(actual, expected, strict=True) if a != b]
    if not all(map(math.isfinite, gaps)):
        return math.inf
    scale = max((abs(value) for value in expected if math.isfinite(value)), default=0.0)
    return max(gaps, default=0.0) / (scale or 1.0)


def judge(case: Case, ours: dict[str, Any], theirs: dict[str, Any]) -> tuple[bool, str]:
    for side, result in (("Paddle", theirs), ("Sotto", ours)):
        if "error" in result:
            return False, f"under {side}: " + "\n".join(result["error"].splitlines()[-7:])
    for part in ("shapes", "keys"):
        if ours[part] != theirs[part]:
            odd = [
                each
                for each in ours[part] + theirs[part]
                if each not in ours[part] or each not in theirs[part]
            ]
            return False, f"the {part} differ: {odd[:6]}"
    if case.file and len({value for output in theirs["outputs"] for value in output}) < 2:
        return False, "the outputs are constant, so their agreement shows nothing"
    values = max(
        map(error_of, [*ours["outputs"], ours["state"]], [*theirs["outputs"], theirs["state"]])
    )
    gradients = error_of(ours["gradients"], theirs["gradients"])
    passes = values <= TOLERANCE and gradients <= GRADIENT_TOLERANCE
    facts = [
        f"values {values:.0e}",
        f"gradients {gradients:.0e}" if theirs["gradients"] else "no gradients",
        f"{ours['translations']} translations",
    ]
    return passes and len(ours["breaks"]) == case.breaks, ", ".join(facts + ours["breaks"])


def compare(
    cases: list[Case], folder: Path, sotto: Path, backends: list[str], seconds: float
) -> int:
    jobs = [
        asdict(case)
        | {
            "folder": case.file and str((folder / case.file).resolve().parent),
            "module": Path(case.file).stem,
        }
        for case in cases
    ]
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        job, their_log, our_log = (Path(scratch, name) for name in ("job", "theirs", "ours"))
        job.write_text(json.dumps(jobs))
        paddle = start([sys.executable, "-B"], job, their_log)
        for backend in backends:
            finish(start([str(sotto), "run", "--backend", backend], job, our_log), seconds)
            finish(paddle, seconds)
            ours, theirs = results_in(our_log, len(cases)), results_in(their_log, len(cases))
            for case, our, their in zip(cases, ours, theirs, strict=True):
                passes, remark = judge(case, our, their)
                failures += not passes
                print(
                    f"{'ok  ' if passes else 'FAIL'} {backend} {case.file or case.call}: {remark}"
                )
    print(f"{len(cases) * len(backends) - failures} passed, {failures} failed")
    return 1 if failures else 0


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="run.py models", description=__doc__)
    add = parser.add_argument
    add("folder", nargs="?", type=Path, metavar="FOLDER", help=f"has {', '.join(REPOSITORIES)}")
    add("--only", metavar="REGEX", default="", help="just the cases whose file or call matches")
    add("--backend", action="append", choices=["orc", "gccjit", "replay"], help="orc by default")
    add("--sotto", type=Path, default=HERE.parent / "build" / "sotto")
    add("--timeout", type=float, default=600, metavar="SECONDS", help="for each process")
    options = parser.parse_args(arguments)

    cases = MODELS if options.folder else layer_cases()
    cases = [case for case in cases if re.search(options.only, f"{case.file} {case.call}")]
    if not cases:
        parser.error(f"no case matches {options.only}")
    if not options.sotto.is_file():
        parser.error(f"{options.sotto} has not been built")
    for case in cases:
        if case.file and not (options.folder / case.file).is_file():
            repository, commit = REPOSITORIES[case.file.split("/")[0]]
            parser.error(
                f"{options.folder / case.file} is missing: check out {repository} at {commit}"
            )
    backends = options.backend or ["orc"]
    return compare(cases, options.folder or HERE, options.sotto, backends, options.timeout)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
