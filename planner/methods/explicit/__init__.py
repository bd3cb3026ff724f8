"""The `search` method's own source. It is pasted into the CodinGame bot, so these modules may
import only the standard library and each other."""
