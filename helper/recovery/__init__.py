"""Rebuilding an account's damaged databases."""
