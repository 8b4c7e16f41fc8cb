"""The protocol's rules on starting and ending, of which pygls leaves some out."""

from lsprotocol import types as lsp
from pygls.protocol import LanguageServerProtocol
from pygls.protocol.json_rpc import RPCMessage, RPCRequest

_TOO_EARLY = lsp.ResponseError(lsp.ErrorCodes.ServerNotInitialized, "Send initialize first.")
_TOO_LATE = lsp.ResponseError(lsp.ErrorCodes.InvalidRequest, "The server has shut down.")


class Protocol(LanguageServerProtocol):
    exit_code = 0
    _refusal: lsp.ResponseError | None = _TOO_EARLY

    def handle_message(self, message: RPCMessage) -> None:
        """Outside the server's life, a request gets an error and a notification is dropped."""
        method = getattr(message, "method", None)
        if method == lsp.INITIALIZE and self._refusal is _TOO_EARLY:
            self._refusal = None
        if method == lsp.EXIT:
            self.exit_code = 0 if self._refusal is _TOO_LATE else 1
        elif self._refusal:
            if isinstance(message, RPCRequest):
                self._send_response(message.id, error=self._refusal)
            return
        elif method == lsp.SHUTDOWN:
            self._refusal = _TOO_LATE
        super().handle_message(message)
