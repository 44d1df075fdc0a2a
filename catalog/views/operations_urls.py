from django.urls import path

from . import accounts, health

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("admin/link/first-administrator/", accounts.first_administrator, name="first-administrator"),
    path("admin/link/new-password/", accounts.new_password, name="new-password"),
]
