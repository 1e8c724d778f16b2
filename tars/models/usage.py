"""What calls to a model used."""

from msgspec import Struct


class Usage(Struct, frozen=True):
    prompt: int = 0  # tokens
    completion: int = 0
    cost: float | None = None  # in dollars, where litellm's price list has the model

    def __add__(self, other: "Usage") -> "Usage":
        costs = [cost for cost in (self.cost, other.cost) if cost is not None]
        return Usage(self.prompt + other.prompt, self.completion + other.completion, sum(costs) if costs else None)

    def __bool__(self) -> bool:
        return bool(self.prompt or self.completion)

    def __str__(self) -> str:
        cost = f" · ${self.cost:.{2 if self.cost >= 1 else 4}f}" if self.cost else ""
        return f"{self.prompt:,} in · {self.completion:,} out{cost}"
