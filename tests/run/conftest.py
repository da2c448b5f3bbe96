from run.rigs.fixtures import ask, server, waits

__all__ = ["ask", "server", "waits"]
