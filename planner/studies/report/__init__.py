"""From stored runs to figures, sentences, tables and plots. Begin with analysis.py."""
