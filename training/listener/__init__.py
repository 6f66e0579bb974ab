"""Trains the house's listener: a large teacher learns the labels, and a small student copies it."""
