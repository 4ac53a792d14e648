"""The workbench: a local web application (``server``) over a workspace folder (``store``)."""
