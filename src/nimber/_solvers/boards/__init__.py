"""Grundy values of Cram, Chomp and Node Kayles."""
