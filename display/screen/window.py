"""The pygame window, or the whole display on a Pi with no desktop. Use it from one thread only."""

import os
import sys
from pathlib import Path

import pygame

from display.screen import canvas, layout
from display.screen.controls import Controls
from display.view import View

_REDRAW_ON = (pygame.VIDEOEXPOSE, pygame.VIDEORESIZE, pygame.WINDOWSIZECHANGED)


class NoScreen(Exception):
    pass


class Screen:
    def __init__(self, size: tuple[int, int] | None = None) -> None:
        chosen = os.environ.get("SDL_VIDEODRIVER")
        desktop = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY") or sys.platform == "darwin"
        if not (chosen or desktop or any(Path("/dev/dri").glob("card*"))):
            raise NoScreen("there is no desktop and no display device")
        os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
        try:
            pygame.display.init()
            self.driver = pygame.display.get_driver()
            # With no display, SDL falls back to drawing into memory and reports success.
            if self.driver in ("offscreen", "dummy") and self.driver != chosen:
                raise pygame.error("no monitor is plugged in, or this pygame has no KMSDRM driver")
            whole = self.driver.lower() == "kmsdrm"
            # SDL would pick desktop OpenGL, and without its library show only black and report no error.
            for hint in ("SDL_FRAMEBUFFER_ACCELERATION", "SDL_RENDER_DRIVER") if whole else ():
                os.environ.setdefault(hint, "opengles2")
            pygame.display.set_mode(
                size or ((0, 0) if whole else (1024, 600)), pygame.FULLSCREEN if whole else pygame.RESIZABLE
            )
            pygame.display.set_caption("Turncrier")
            pygame.mouse.set_visible(not whole)
            pygame.font.init()
        except pygame.error as error:
            pygame.display.quit()
            raise NoScreen(str(error)) from None
        self.closed = False
        self.draws = 0
        self._beside = b""
        self._controls = Controls()
        self._view: View | None = None
        self._canvas: canvas.Canvas | None = None

    @property
    def words(self) -> list[str]:
        """All the text now on the screen."""
        return self._canvas.words if self._canvas else []

    def show(self, view: View) -> None:
        if view != self._view:
            self._view = view
            self._controls.follow(view)
            self._draw(view)

    def beside(self, jpeg: bytes) -> None:
        """Give the right of the window to a picture, as the demo does to show its table."""
        self._beside = jpeg
        if self._view:
            self._draw(self._view)

    def poll(self) -> list[str]:
        """The command lines that the keys and taps since the last call come to."""
        asked, view, stale = [], self._view, False
        for event in pygame.event.get():
            self.closed |= event.type == pygame.QUIT
            stale |= event.type in _REDRAW_ON
            if view is None or self._canvas is None:
                continue
            before = vars(self._controls).copy()
            if event.type == pygame.KEYDOWN:
                asked.append(self._controls.key(event.key, event.unicode, view))
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button == 1:  # SDL sends a touch as this too
                hits = [target for area, target in self._canvas.targets if area.collidepoint(event.pos)]
                asked += [self._controls.choose(target, view) for target in hits[-1:]]
            if vars(self._controls) != before:
                self._draw(view)
        if stale and view:
            self._draw(view)
        return [command for command in asked if command]

    def close(self) -> None:
        canvas.forget_fonts()
        pygame.font.quit()
        pygame.display.quit()

    def _draw(self, view: View) -> None:
        surface = pygame.display.get_surface()
        assert surface
        if self._beside:
            whole = canvas.Canvas(surface)
            surface.fill((0, 0, 0))
            whole.picture(self._beside, canvas.Box(whole.width * 0.6, 0, whole.width * 0.4, whole.height).inset(4))
            surface = surface.subsurface((0, 0, surface.get_width() * 0.6, surface.get_height()))
        self._canvas = canvas.Canvas(surface)
        layout.paint(self._canvas, view, self._controls)
        pygame.display.flip()
        self.draws += 1
