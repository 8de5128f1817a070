"""The Prefect server itself, without the start-up cost of Prefect's command line.

Usage: python -m flows.servers.prefect_app PORT
"""

import gc
import sys


def main() -> None:
    gc.disable()  # a third of the start-up would go to collecting objects that are there to stay
    import uvicorn
    from prefect.server.api.server import create_app

    app = create_app(final=True)
    gc.freeze()
    gc.enable()
    uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]), log_level="warning", access_log=False)


if __name__ == "__main__":
    main()
