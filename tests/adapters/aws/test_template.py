"""Holds the CloudFormation template against the code."""

import json
import pkgutil
import re
from fnmatch import fnmatchcase
from importlib import import_module
from types import SimpleNamespace

import pytest

import doorstep as program
from adapters.agents.endpoints import Provider
from adapters.aws.bucket import S3Depot
from adapters.aws.ledger_table import LedgerTable, Page
from adapters.maps.roads import Spot
from adapters.routing.amazon import AmazonRouter
from adapters.routing.town import town_at
from core.people import Address
from doorstep.agent_runtime import application
from doorstep.install import open_install, utc_now
from doorstep.reading.aids import check as try_the_models
from doorstep.settings import SECRET, FromEnvironment
from doorstep.settings.aws import AwsSettings
from doorstep.settings.models import ModelSettings
from doorstep.settings.phones import SnsSettings
from doorstep.upkeep import aws as upkeep
from tests.aws_stack import ACCOUNT, REGION, Stack
from tests.millbrook import MAP
from tests.program import ROOT
from tests.stand_ins.aws import RUNTIME, AgentCore
from tests.stand_ins.models import ModelServer
from tests.stand_ins.roads import AmazonRoutes

EVERYTHING = {
    "WithRedis": "true",
    "BedrockModel": "small-1:0",
    "Guardrail": "gr4x7k2:1",
    "SnsCountries": "+91",
    "WithAmazonLocation": "true",
    "Agent.AgentRuntimeArn": RUNTIME,
}
NOTHING_SAID = {"kind": "none", "task": "", "time_words": "", "confidence": 1}


def needs(service, operation, given, account):
    """The actions that IAM asks about for a call, each with its resource, by AWS's reference."""
    bucket, own = f"arn:aws:s3:::{given.get('Bucket')}", f"{REGION}:{ACCOUNT}"
    there = f"{bucket}/{given.get('Key')}"
    match service, operation:
        case "s3", "PutObject":
            return [("s3:PutObject", there), ("kms:GenerateDataKey", given["SSEKMSKeyId"])]
        case "s3", "CreateMultipartUpload":  # and it is aborted if a part fails
            return [("s3:PutObject", there), ("s3:AbortMultipartUpload", there)]
        case "s3", "UploadPart" | "CompleteMultipartUpload":
            return [("s3:PutObject", there), ("kms:Decrypt", account.key)]
        case "s3", "GetObject" | "HeadObject":  # without ListBucket, what is missing is a 403
            return [
                ("s3:GetObject", there),
                ("s3:ListBucket", bucket),
                ("kms:Decrypt", account.key),
            ]
        case "s3", "ListObjectsV2":
            return [("s3:ListBucket", bucket)]
        case "s3", "ListObjectVersions":
            return [("s3:ListBucketVersions", bucket)]
        case "s3", "GetBucketPolicyStatus":
            return [("s3:GetBucketPolicyStatus", bucket)]
        case "s3", "DeleteObjects":
            return [
                ("s3:DeleteObject" + "Version" * ("VersionId" in each), f"{bucket}/{each['Key']}")
                for each in given["Delete"]["Objects"]
            ]
        case "dynamodb", _:
            return [(f"dynamodb:{operation}", f"arn:aws:dynamodb:{own}:table/{given['TableName']}")]
        case "secretsmanager", _:
            return [(f"secretsmanager:{operation}", given["SecretId"])]
        case "monitoring", _:
            return [(f"cloudwatch:{operation}", f"namespace {given['Namespace']}")]
        case "bedrock", "Converse":
            guardrail = given["guardrailConfig"]["guardrailIdentifier"]
            model = f"arn:aws:bedrock:{REGION}::foundation-model/{given['modelId']}"
            return [
                ("bedrock:InvokeModel", model),
                ("bedrock:ApplyGuardrail", f"arn:aws:bedrock:{own}:guardrail/{guardrail}"),
            ]
        case "bedrock-agentcore", _:
            runtime = given["agentRuntimeArn"]
            both = runtime, f"{runtime}/runtime-endpoint/{given.get('qualifier', 'DEFAULT')}"
            return [(f"{service}:{operation}", each) for each in both]
        case "geo-routes", _:
            return [(f"{service}:{operation}", f"arn:aws:{service}:{REGION}::provider/default")]
    return [(f"{service}:{operation}", given.get("TopicArn", "*"))]


def listed(value):
    return value if isinstance(value, list) else [value]


def grants(statements):
    """Pairs of an action and a pattern of resources."""
    for each in statements:
        assert each["Effect"] == "Allow"
        namespace = each.get("Condition", {}).get("StringEquals", {}).get("cloudwatch:namespace")
        resources = f"namespace {namespace}" if namespace else each.get("Resource", "[*]")
        yield from ((action, r) for action in listed(each["Action"]) for r in listed(resources))


def hold_against(statements, calls, account):
    needed = {need for call in calls for need in needs(*call, account)}
    granted = set(grants(statements))
    pairs = [(n, g) for n in needed for g in granted if n[0] == g[0] and fnmatchcase(n[1], g[1])]
    assert needed - {need for need, _ in pairs} == set(), "these would be refused"
    assert granted - {grant for _, grant in pairs} == set(), "these are never used"
    assert all(resources != "*" for _, resources in granted)


async def test_doorstep_may_make_the_calls_that_it_makes_and_no_others(
    account, calls, set_all, tmp_path
):
    stack = Stack(**account.known, **EVERYTHING)
    set_all({k: v for k, v in stack.environment.items() if re.search("_MODEL|_SNS_", k)})
    calls.clear()
    with open_install() as install:
        assert {each.level for each in await upkeep.check(install)} == {"ok"}
    LedgerTable(account.table).add("here", Page(1))
    depot, file = S3Depot(AwsSettings.load().open_bucket()), tmp_path / "backup"
    file.write_bytes(bytes(9 * 2**20))  # in parts
    assert depot.exposure() is None
    depot.put("days/1", file)
    depot.get(*depot.names("days"), file)
    depot.delete("days/1")
    sns = SnsSettings.load().open()
    await sns.monthly_limit()
    await sns.send(SimpleNamespace(address=Address("sms", "+919876543210")), "Please knock")
    with ModelServer(NOTHING_SAID) as bedrock, AmazonRoutes() as routes:
        set_all({"DOORSTEP_MODEL_URL": bedrock.url, "AWS_ENDPOINT_URL_GEO_ROUTES": routes.url})
        assert (await try_the_models())[-1].level == "ok"
        AmazonRouter(town_at(MAP).roads).drive(Spot(0, 0), Spot(1, 0), (), utc_now().timestamp())
    hold_against(stack.statements("DoorstepRole"), calls, account)


async def test_with_an_agent_only_the_agent_may_call_bedrock(account, calls, set_all):
    stack = Stack(**account.known, **EVERYTHING, AgentImageTag="1")
    with ModelServer(NOTHING_SAID) as bedrock:
        set_all(stack["Agent"]["EnvironmentVariables"] | {"DOORSTEP_MODEL_URL": bedrock.url})
        with AgentCore(application(ModelSettings.load().for_the_agent())) as agentcore:
            set_all({k: v for k, v in stack.environment.items() if "_MODEL" in k})
            set_all({"DOORSTEP_MODEL_URL": agentcore.url})
            calls.clear()
            assert (await try_the_models())[-1].level == "ok"
    ours, *agents = calls
    about_models = [each for each in stack.statements("DoorstepRole") if "bedrock" in str(each)]
    hold_against(about_models, [ours], account)
    hold_against(stack.statements("AgentRole"), agents, account)


def test_what_is_not_switched_on_is_not_allowed():
    services = {action.split(":")[0] for action, _ in grants(Stack().statements("DoorstepRole"))}
    assert services == {"s3", "kms", "dynamodb", "secretsmanager", "cloudwatch"}


def test_every_variable_in_the_template_and_its_page_is_a_setting():
    for module in pkgutil.walk_packages(program.__path__, "doorstep."):
        path = ROOT / f"{module.name.replace('.', '/')}.py"
        if not module.ispkg and "(FromEnvironment)" in path.read_text():
            import_module(module.name)
    settings = {
        f"{kind.model_config['env_prefix']}{field}".upper()
        for kind in FromEnvironment.__subclasses__()
        for field in kind.model_fields
    }
    text = "".join(
        (ROOT / each).read_text() for each in ("deploy/aws/doorstep.yaml", "docs/aws.md")
    )
    assert set(re.findall(r"DOORSTEP_\w+", text)) - settings == {"DOORSTEP_HOME", SECRET}


@pytest.mark.parametrize(("profile", "model"), [("", "small-1:0"), ("apac", "apac.small-1:0")])
def test_the_model_that_is_set_is_the_one_that_is_allowed(profile, model, set_all):
    stack = Stack(BedrockModel="small-1:0", InferenceProfile=profile)
    set_all({"DOORSTEP_MODEL": stack.environment["DOORSTEP_MODEL"]})
    (endpoint,) = ModelSettings.load().models().endpoints
    assert (endpoint.provider, endpoint.model) == (Provider.BEDROCK, model)
    (statement,) = stack["ModelPolicy"]["PolicyDocument"]["Statement"]
    assert statement["Resource"][0].endswith(f"/{model}")


def test_the_agents_image_runs_a_command_that_exists(doorstep):
    command = re.search(r"^CMD (.*)", (ROOT / "deploy/aws/agent.Dockerfile").read_text(), re.M)
    assert "AgentCore" in doorstep(*json.loads(command[1]), "--help")
