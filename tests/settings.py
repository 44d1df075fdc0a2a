import os
import tempfile

os.environ["PUBSHELF_DATA_DIR"] = tempfile.mkdtemp(prefix="pubshelf-tests-")

from config.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
