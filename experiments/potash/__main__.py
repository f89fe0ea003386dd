"""Potash et al.'s experiment: rhyme density and max similarity for `ngram` and `lstm-free`, beside the default engine.

python -m experiments.potash LYRICS WORK [--artist NAME]
"""

from experiments import command
from experiments.command import at_least
from experiments.potash.experiment import experiment
from experiments.potash.report import report


def main(argv: list[str] | None = None) -> None:
    parser = command.parser(__doc__, "whose verses are learned")
    parser.add_argument("--min-words", type=at_least(1), default=175, help="in a verse that is learned (default: 175)")
    parser.add_argument("--verses", type=at_least(2), default=10, help="written at each point (default: 10)")
    parser.add_argument("--orders", type=at_least(3), default=9, help="the highest n-gram order (default: 9)")
    parser.add_argument("--points", type=at_least(3), default=16, help="of the LSTM's training (default: 16)")
    parser.add_argument("--every", type=at_least(1), default=100, help="iterations between them (default: 100)")
    parser.add_argument("--weight-noise", type=float, default=0.0, help="its standard deviation (default: 0)")
    command.run(experiment, report, parser.parse_args(argv))


if __name__ == "__main__":
    main()
