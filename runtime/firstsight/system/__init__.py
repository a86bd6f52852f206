"""The computer that it runs on: its cores, processes, files and heat."""
