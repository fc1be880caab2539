"""The command line and the app's widgets. Nothing here is public API."""
