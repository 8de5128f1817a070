"""Trained models: predicting, saving and serving."""
