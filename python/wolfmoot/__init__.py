"""Werewolf for training and testing agents, with opponents built in and no server."""

from ._env import Env, Message, SeatInfo, StepInfo
from ._native import rulesets

__all__ = ["Env", "Message", "SeatInfo", "StepInfo", "rulesets"]
