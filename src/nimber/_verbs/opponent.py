"""The computer's side of a game."""

from nimber._model.position import Move, Position
from nimber._model.rule import Player
from nimber._solvers.longest_play import LongestPlay
from nimber._solvers.loopy import LoopySolver
from nimber._verbs.session import Session

_MOVES_SPENT_ON_STALLING = 100_000


def reply(session: Session, position: Position, player: Player | None = None) -> Move | None:
    """A best move. In a lost position it keeps the game long, to leave room for a mistake."""
    finding = session.find(position, player)
    verdict = finding.verdict
    # With scores or cycles, the solver's own choice already puts up the best defence.
    if verdict.outcome != "loss" or verdict.score or isinstance(finding.solver, LoopySolver):
        return finding.best_move()
    return _slowest_move(position, finding.first) or finding.best_move()


def _slowest_move(position: Position, player: Player | None) -> Move | None:
    longest = LongestPlay(_MOVES_SPENT_ON_STALLING)
    slowest, least_lost = None, None
    for move in position.moves(player):
        game, state = position.parts[move.part]
        before, after = longest.length(game, (state,)), longest.length(game, move.to)
        if before is None or after is None:
            break
        if least_lost is None or before - after < least_lost:
            slowest, least_lost = move, before - after
    return slowest
