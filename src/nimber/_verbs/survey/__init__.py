"""`survey`: a search for the periods of many games, spread over processes or a cluster."""

from nimber._verbs.survey.run import survey

__all__ = ["survey"]
