"""Wu et al.'s experiment: the eight systems of Table 1 and `fused`, by automatic measures; and the HMM's accuracy.

python -m experiments.wu LYRICS WORK [--gold GOLD_FOLDER] [--judges]
"""

from pathlib import Path

from experiments import command
from experiments.wu.experiment import experiment
from experiments.wu.report import report


def main(argv: list[str] | None = None) -> None:
    parser = command.parser(__doc__, "whose voice `fused` answers in")
    parser.add_argument("--challenges", type=command.at_least(2), default=500, help="the paper had 85 (default: 500)")
    parser.add_argument("--tuned", action="store_true", help="give each system its own tuned weights, as `train` does")
    parser.add_argument("--gold", type=Path, help="verses marked for rhyme, to test the HMM on")
    parser.add_argument("--judges", action="store_true", help="measure by GPT-2 and MiniLM too; needs `.[bench]`")
    command.run(experiment, report, parser.parse_args(argv))


if __name__ == "__main__":
    main()
