"""The camera, the buttons, the lamp and buzzer, and the dice tower. Knows no rules."""
