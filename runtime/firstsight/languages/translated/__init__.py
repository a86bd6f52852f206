"""Any language that is a folder of data. docs/translating.md describes the folder.

folder.py         its files
messages.py       Fluent, and CLDR's words for numbers
names.py          the catalogue's things
wording.py        statements into words, with scene.py, jobs.py and reading.py
glossary.py       its words into English, and order.py into English order
understanding.py  a request is understood through that English, and examples.py is a second witness to danger
commands.py       spoken words that are no question
prints.py         print in any of the languages, with numbers.py
listener.py       the Language that the rest is handed
lacks.py          what is still to be translated
"""
