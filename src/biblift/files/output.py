"""Moved to biblift.files.scratch."""

from biblift.files.scratch import check_output, whole_file

__all__ = ["check_output", "whole_file"]
