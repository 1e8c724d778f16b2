"""The table of routes, in the order that the reference lists them."""

from tars.server.rest import files, sessions, upkeep
from tars.server.rest.base import Operation

BASE = "/api/v2"

_OPERATIONS: tuple[type[Operation], ...] = (
    sessions.ListSessions, sessions.CreateSession, sessions.AddMessage, sessions.CloseSession, sessions.CloseAndWait,
    files.Search, files.ListDirectory, files.ReadFile, files.WriteFile, files.Measure,
    files.GetAbstract, files.GetOverview, files.GetContent, files.Explore,
    upkeep.Extract, upkeep.Reindex, upkeep.IndexThread, upkeep.IndexAll,
    upkeep.ListTenants, upkeep.SwitchTenant, upkeep.CountTenant,
)  # fmt: skip

BY_PATH: dict[str, dict[str, type[Operation]]] = {
    path: {each.METHOD: each for each in _OPERATIONS if path in each.PATHS}
    for operation in _OPERATIONS
    for path in operation.PATHS
}
