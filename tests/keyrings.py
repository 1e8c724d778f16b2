"""A keyring that lasts for one test."""

from keyring.backend import KeyringBackend


class MemoryKeyring(KeyringBackend):
    def __init__(self):
        super().__init__()
        self.secrets = {}

    def get_password(self, service, username):
        return self.secrets.get(username)

    def set_password(self, service, username, password):
        self.secrets[username] = password

    def delete_password(self, service, username):
        self.secrets.pop(username, None)
