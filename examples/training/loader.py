"""Trains a small network on 4x4 Sudokus that PyTorch's workers generate as it goes. It needs `torch`."""

import itertools

import torch
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

import gridmill

STEPS, SIDE = 1500, 4
PUZZLES = {"box": "2x2", "clues": "6-10", "split": "train=0.9,test=0.1", "format": "numpy"}


class Puzzles(IterableDataset):
    """The loader asks its workers in turn, so the batches have the same order with any number of them."""

    def __init__(self, start: int = 0) -> None:
        self.start = start

    def __iter__(self):
        worker = get_worker_info()
        number, workers = (worker.id, worker.num_workers) if worker else (0, 1)
        shard = ((self.start + number) % workers, workers)
        return gridmill.stream(
            "sudoku", batch_size=64, shard=shard, start=self.start, take="train", **PUZZLES
        )


def logits_of(model: torch.nn.Module, puzzles: torch.Tensor) -> torch.Tensor:
    cells = torch.nn.functional.one_hot(puzzles.long(), SIDE + 1).flatten(1).float()
    return model(cells).view(-1, SIDE + 1, SIDE, SIDE)


def main() -> None:
    torch.manual_seed(0)
    width, hidden = SIDE * SIDE * (SIDE + 1), 256
    model = torch.nn.Sequential(
        torch.nn.Linear(width, hidden), torch.nn.ReLU(), torch.nn.Linear(hidden, width)
    )
    optimiser = torch.optim.Adam(model.parameters(), 3e-3)
    for batch in itertools.islice(DataLoader(Puzzles(), batch_size=None, num_workers=2), STEPS):
        loss = torch.nn.functional.cross_entropy(logits_of(model, batch["puzzle"]), batch["solution"].long())
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()

    test = next(gridmill.stream("sudoku", batch_size=1000, take="test", **PUZZLES))
    guesses = logits_of(model, torch.from_numpy(test["puzzle"])).argmax(1).numpy()
    print(f"solved {(guesses == test['solution']).all(axis=(1, 2)).mean():.0%} of the test puzzles")


if __name__ == "__main__":
    main()
