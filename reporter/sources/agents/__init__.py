"""Agents' sessions: a folder for each agent, and what their readers share."""
