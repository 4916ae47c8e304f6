"""A game in progress between a person and the computer."""

from dataclasses import dataclass

from nimber._model.position import Move, Position
from nimber._model.rule import Player
from nimber._model.verdict import Outcome
from nimber._verbs.finding import Finding
from nimber._verbs.opponent import reply
from nimber._verbs.session import Session


@dataclass(frozen=True)
class Turn:
    """A position, who is to move in it, and the points so far."""

    position: Position
    is_persons: bool
    player: Player | None
    persons_points: int = 0
    computers_points: int = 0


class Match:
    """The turns played so far. The last is the one to be played."""

    def __init__(
        self, session: Session, position: Position, *, person_starts: bool, first: Player | None
    ) -> None:
        self._session = session
        # Solving first refuses a position that is out of reach before anyone has moved.
        self._turns = [Turn(position, person_starts, session.find(position, first).first)]

    @property
    def turn(self) -> Turn:
        """The turn to be played."""
        return self._turns[-1]

    def finding(self) -> Finding:
        """The present position, solved."""
        self._session.job.restart()
        return self._session.find(self.turn.position, self.turn.player)

    def best_move(self) -> Move | None:
        """What the computer would play here."""
        self._session.job.restart()
        return reply(self._session, self.turn.position, self.turn.player)

    def play(self, move: Move) -> None:
        """Make a move."""
        turn, gain = self.turn, move.gain or 0
        self._turns.append(
            Turn(
                move.position,
                not turn.is_persons,
                turn.player and turn.player.opponent,
                turn.persons_points + gain * turn.is_persons,
                turn.computers_points + gain * (not turn.is_persons),
            )
        )

    def undo(self) -> bool:
        """Go back to the person's last turn, and say whether there was one."""
        earlier = [at for at, turn in enumerate(self._turns[:-1]) if turn.is_persons]
        if earlier:
            del self._turns[earlier[-1] + 1 :]
        return bool(earlier)

    def result(self) -> Outcome | None:
        """How the game ended for the person, or None while there is a move."""
        turn = self.turn
        if next(turn.position.moves(turn.player), None):
            return None
        if any(part.game.kind == "scoring" for part in turn.position.parts):
            lead = turn.persons_points - turn.computers_points
            return "draw" if lead == 0 else "win" if lead > 0 else "loss"
        return "win" if turn.is_persons == self._session.misere else "loss"
