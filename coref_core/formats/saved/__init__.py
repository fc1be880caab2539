"""Texts as other programs save them: Word, PDF, web pages, e-books and subtitles."""
