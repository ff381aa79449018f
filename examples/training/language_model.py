"""Fine-tunes a language model on explained solutions, and then rewards it for solving. It needs `trl`."""

import argparse

from datasets import Dataset, IterableDataset
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

# `datasets` pickles what a generator uses. Of an editable install it would take a whole module, and fail.
from gridmill import stream, trl_reward

PUZZLES = {"box": "2x2", "clues": "10-13", "split": "train=0.9,test=0.1", "take": "train"}


def prompts():
    for batch in stream("sudoku", seed=2, format="verl", **PUZZLES):
        yield from batch.to_pylist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--steps", type=int, default=200, help="of each of the two stages")
    parser.add_argument("--batch-size", type=int, default=8)
    parser.add_argument("--cpu", action="store_true")
    options = parser.parse_args()
    settings = {
        "output_dir": "out/model",
        "max_steps": options.steps,
        "per_device_train_batch_size": options.batch_size,
        "logging_steps": 1,
        "use_cpu": options.cpu,
        "bf16": not options.cpu,
    }

    count = options.steps * options.batch_size
    solutions = next(stream("sudoku", batch_size=count, seed=1, format="sft", **PUZZLES))
    imitation = SFTTrainer(
        options.model,
        SFTConfig(learning_rate=1e-4, **settings),
        train_dataset=Dataset.from_list(solutions.to_pylist()),
    )
    imitation.train()

    reinforcement = GRPOTrainer(
        imitation.model,
        trl_reward,
        GRPOConfig(num_generations=options.batch_size, max_completion_length=300, **settings),
        train_dataset=IterableDataset.from_generator(prompts),
    )
    reinforcement.train()
    reinforcement.save_model()


if __name__ == "__main__":
    main()
