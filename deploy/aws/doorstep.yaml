AWSTemplateFormatVersion: "2010-09-09"
Description: Doorstep on Fargate and PostgreSQL, with its bucket, key, table, secret and alarms.

Parameters:
  Repository:
    Type: String
    Default: doorstep
    Description: The ECR repository, in this account and region, that holds the images.
  ImageTag:
    Type: String
    Description: The tag of an ARM64 image that has the aws, postgres, redis and model extras.
  DomainName:
    Type: String
    Description: Where Doorstep is reached, such as doorstep.example.org.
  HostedZone:
    Type: AWS::Route53::HostedZone::Id
    Description: The public zone that the domain name is in.
  AlarmEmail:
    Type: String
    AllowedPattern: "[^@ ]+@[^@ ]+"
    Description: Who hears that Doorstep is silent, late or failing. They must confirm by email.
  Processes:
    Type: Number
    Default: 2
    MinValue: 0
  DatabaseClass:
    Type: String
    Default: db.t4g.small
  StandbyDatabase:
    Type: String
    Default: "true"
    AllowedValues: ["true", "false"]
    Description: Keep a second database in another availability zone.
  WithRedis:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
  BedrockModel:
    Type: String
    Default: ""
    AllowedPattern: "[a-z0-9.:-]*"
    Description: A foundation model's id, with no regional prefix. Empty means no model.
  InferenceProfile:
    Type: String
    Default: ""
    AllowedPattern: "[a-z-]*"
    Description: The prefix, such as us, eu or apac, if the model is reached through a profile.
  Guardrail:
    Type: String
    Default: ""
    AllowedPattern: "([a-z0-9]+:([0-9]+|DRAFT))?"
    Description: A Bedrock Guardrail, as ID:VERSION.
  AgentImageTag:
    Type: String
    Default: ""
    Description: The tag of the agent's image, to ask the model through AgentCore Runtime.
  SnsCountries:
    Type: String
    Default: ""
    Description: Dialling codes, such as +91, whose texts go through Amazon SNS.
  WithAmazonLocation:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Allow deliveries to use Amazon Location's router.

Rules:
  AnAgentNeedsAModel:
    RuleCondition: !Not [!Equals [!Ref AgentImageTag, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref BedrockModel, ""]]
        AssertDescription: Set BedrockModel too.

Conditions:
  HasRedis: !Equals [!Ref WithRedis, "true"]
  HasModel: !Not [!Equals [!Ref BedrockModel, ""]]
  HasProfile: !Not [!Equals [!Ref InferenceProfile, ""]]
  HasGuardrail: !Not [!Equals [!Ref Guardrail, ""]]
  HasAgent: !And [!Condition HasModel, !Not [!Equals [!Ref AgentImageTag, ""]]]
  AsksBedrockItself: !And [!Condition HasModel, !Not [!Condition HasAgent]]
  HasSns: !Not [!Equals [!Ref SnsCountries, ""]]
  HasAmazonLocation: !Equals [!Ref WithAmazonLocation, "true"]

Resources:
  # What is kept. Deleting the stack leaves it all, the database as a snapshot, but for Redis.

  Key:
    Type: AWS::KMS::Key
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Description: !Sub Evidence, backups and the database of ${AWS::StackName}
      EnableKeyRotation: true
      KeyPolicy:
        Version: "2012-10-17"
        Statement:
          - Sid: RolesDecide
            Effect: Allow
            Principal: {AWS: !Sub "arn:${AWS::Partition}:iam::${AWS::AccountId}:root"}
            Action: kms:*
            Resource: "*"

  Bucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      VersioningConfiguration: {Status: Enabled}
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - BucketKeyEnabled: true
            ServerSideEncryptionByDefault:
              SSEAlgorithm: aws:kms
              KMSMasterKeyID: !GetAtt Key.Arn
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      LifecycleConfiguration:
        Rules:
          - Status: Enabled
            NoncurrentVersionExpiration: {NoncurrentDays: 30}
            ExpiredObjectDeleteMarker: true
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 1}

  BucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref Bucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: OnlyOverTls
            Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  LedgerTable:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: neighbourhood, AttributeType: S}
        - {AttributeName: page, AttributeType: S}
      KeySchema:
        - {AttributeName: neighbourhood, KeyType: HASH}
        - {AttributeName: page, KeyType: RANGE}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  # Changing SecretString here would replace whatever has been put in the secret since.
  Settings:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Description: Doorstep's tokens and other settings, as DOORSTEP_ keys.
      SecretString: "{}"

  # Left alone, each process would make these two for itself, in a folder that is lost with it.
  SensorKey:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      GenerateSecretString: {PasswordLength: 48, ExcludePunctuation: true}

  LinkKey:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      GenerateSecretString:
        PasswordLength: 64
        ExcludePunctuation: true
        ExcludeUppercase: true
        ExcludeCharacters: ghijklmnopqrstuvwxyz

  DatabasePassword:
    Type: AWS::SecretsManager::Secret
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      GenerateSecretString: {PasswordLength: 40, ExcludePunctuation: true}

  Database:
    Type: AWS::RDS::DBInstance
    DeletionPolicy: Snapshot
    UpdateReplacePolicy: Snapshot
    Properties:
      Engine: postgres
      EngineVersion: "17"
      DBInstanceClass: !Ref DatabaseClass
      MultiAZ: !Ref StandbyDatabase
      DBName: doorstep
      MasterUsername: doorstep
      MasterUserPassword: !Sub "{{resolve:secretsmanager:${DatabasePassword}}}"
      StorageType: gp3
      AllocatedStorage: "20"
      MaxAllocatedStorage: 1000
      StorageEncrypted: true
      KmsKeyId: !GetAtt Key.Arn
      BackupRetentionPeriod: 7
      PubliclyAccessible: false
      DBSubnetGroupName: !Ref DatabaseSubnets
      VPCSecurityGroups: [!Ref DataGroup]

  DatabaseSubnets:
    Type: AWS::RDS::DBSubnetGroup
    Properties:
      DBSubnetGroupDescription: No route to the internet
      SubnetIds: [!Ref PrivateA, !Ref PrivateB]

  Redis:
    Type: AWS::ElastiCache::ReplicationGroup
    Condition: HasRedis
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      ReplicationGroupDescription: Rate limits and model budgets, which may be lost
      Engine: redis
      CacheNodeType: cache.t4g.micro
      NumCacheClusters: 1
      AutomaticFailoverEnabled: false
      TransitEncryptionEnabled: true
      AtRestEncryptionEnabled: true
      CacheSubnetGroupName: !Ref RedisSubnets
      SecurityGroupIds: [!Ref DataGroup]

  RedisSubnets:
    Type: AWS::ElastiCache::SubnetGroup
    Condition: HasRedis
    Properties:
      Description: No route to the internet
      SubnetIds: [!Ref PrivateA, !Ref PrivateB]

  # The network. Processes call out from addresses of their own, so there is no NAT gateway to pay
  # for, and only the load balancer may call in.

  Network:
    Type: AWS::EC2::VPC
    Properties: {CidrBlock: 10.60.0.0/16, EnableDnsSupport: true, EnableDnsHostnames: true}

  PublicA:
    Type: AWS::EC2::Subnet
    Properties:
      VpcId: !Ref Network
      CidrBlock: 10.60.0.0/24
      AvailabilityZone: !Select [0, !GetAZs ""]

  PublicB:
    Type: AWS::EC2::Subnet
    Properties:
      VpcId: !Ref Network
      CidrBlock: 10.60.1.0/24
      AvailabilityZone: !Select [1, !GetAZs ""]

  PrivateA:
    Type: AWS::EC2::Subnet
    Properties:
      VpcId: !Ref Network
      CidrBlock: 10.60.2.0/24
      AvailabilityZone: !Select [0, !GetAZs ""]

  PrivateB:
    Type: AWS::EC2::Subnet
    Properties:
      VpcId: !Ref Network
      CidrBlock: 10.60.3.0/24
      AvailabilityZone: !Select [1, !GetAZs ""]

  Gateway:
    Type: AWS::EC2::InternetGateway

  GatewayAttachment:
    Type: AWS::EC2::VPCGatewayAttachment
    Properties: {VpcId: !Ref Network, InternetGatewayId: !Ref Gateway}

  PublicRoutes:
    Type: AWS::EC2::RouteTable
    Properties: {VpcId: !Ref Network}

  WayOut:
    Type: AWS::EC2::Route
    DependsOn: GatewayAttachment
    Properties:
      RouteTableId: !Ref PublicRoutes
      DestinationCidrBlock: 0.0.0.0/0
      GatewayId: !Ref Gateway

  PublicARoutes:
    Type: AWS::EC2::SubnetRouteTableAssociation
    Properties: {SubnetId: !Ref PublicA, RouteTableId: !Ref PublicRoutes}

  PublicBRoutes:
    Type: AWS::EC2::SubnetRouteTableAssociation
    Properties: {SubnetId: !Ref PublicB, RouteTableId: !Ref PublicRoutes}

  BalancerGroup:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: The web, from anywhere
      VpcId: !Ref Network
      SecurityGroupIngress:
        - {IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: 0.0.0.0/0}
        - {IpProtocol: tcp, FromPort: 80, ToPort: 80, CidrIp: 0.0.0.0/0}

  ProcessGroup:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: Doorstep, from the load balancer
      VpcId: !Ref Network
      SecurityGroupIngress:
        - {IpProtocol: tcp, FromPort: 8080, ToPort: 8080, SourceSecurityGroupId: !Ref BalancerGroup}

  DataGroup:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: PostgreSQL and Redis, from Doorstep
      VpcId: !Ref Network
      SecurityGroupIngress:
        - {IpProtocol: tcp, FromPort: 5432, ToPort: 5432, SourceSecurityGroupId: !Ref ProcessGroup}
        - {IpProtocol: tcp, FromPort: 6379, ToPort: 6379, SourceSecurityGroupId: !Ref ProcessGroup}

  # The way in.

  Certificate:
    Type: AWS::CertificateManager::Certificate
    Properties:
      DomainName: !Ref DomainName
      ValidationMethod: DNS
      DomainValidationOptions: [{DomainName: !Ref DomainName, HostedZoneId: !Ref HostedZone}]

  Balancer:
    Type: AWS::ElasticLoadBalancingV2::LoadBalancer
    DependsOn: GatewayAttachment
    Properties:
      Subnets: [!Ref PublicA, !Ref PublicB]
      SecurityGroups: [!Ref BalancerGroup]
      LoadBalancerAttributes:
        - {Key: routing.http.drop_invalid_header_fields.enabled, Value: "true"}

  Targets:
    Type: AWS::ElasticLoadBalancingV2::TargetGroup
    Properties:
      VpcId: !Ref Network
      TargetType: ip
      Protocol: HTTP
      Port: 8080
      # Any answer will do. /healthz also fails while a platform is down, and ECS would then keep
      # stopping the processes that are sending alarms by the other routes.
      HealthCheckPath: /
      Matcher: {HttpCode: 200-499}
      HealthCheckIntervalSeconds: 10
      HealthyThresholdCount: 2
      UnhealthyThresholdCount: 3
      TargetGroupAttributes: [{Key: deregistration_delay.timeout_seconds, Value: "15"}]

  Https:
    Type: AWS::ElasticLoadBalancingV2::Listener
    Properties:
      LoadBalancerArn: !Ref Balancer
      Port: 443
      Protocol: HTTPS
      SslPolicy: ELBSecurityPolicy-TLS13-1-2-2021-06
      Certificates: [{CertificateArn: !Ref Certificate}]
      DefaultActions: [{Type: forward, TargetGroupArn: !Ref Targets}]

  Http:
    Type: AWS::ElasticLoadBalancingV2::Listener
    Properties:
      LoadBalancerArn: !Ref Balancer
      Port: 80
      Protocol: HTTP
      DefaultActions:
        - Type: redirect
          RedirectConfig: {Protocol: HTTPS, Port: "443", StatusCode: HTTP_301}

  Address:
    Type: AWS::Route53::RecordSet
    Properties:
      HostedZoneId: !Ref HostedZone
      Name: !Ref DomainName
      Type: A
      AliasTarget:
        DNSName: !GetAtt Balancer.DNSName
        HostedZoneId: !GetAtt Balancer.CanonicalHostedZoneID

  # Doorstep itself.

  Cluster:
    Type: AWS::ECS::Cluster
    Properties:
      Configuration:
        ExecuteCommandConfiguration: {Logging: NONE}  # commands print names and sign-in links

  Logs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties: {RetentionInDays: 30}

  Task:
    Type: AWS::ECS::TaskDefinition
    Properties:
      RequiresCompatibilities: [FARGATE]
      NetworkMode: awsvpc
      RuntimePlatform: {CpuArchitecture: ARM64, OperatingSystemFamily: LINUX}
      Cpu: "1024"
      Memory: "2048"
      ExecutionRoleArn: !GetAtt StarterRole.Arn
      TaskRoleArn: !GetAtt DoorstepRole.Arn
      ContainerDefinitions:
        - Name: doorstep
          Image: !Sub "${AWS::AccountId}.dkr.ecr.${AWS::Region}.${AWS::URLSuffix}/${Repository}:${ImageTag}"
          PortMappings: [{ContainerPort: 8080}]
          LinuxParameters: {InitProcessEnabled: true}
          Secrets:
            - {Name: PGPASSWORD, ValueFrom: !Ref DatabasePassword}
            - {Name: DOORSTEP_SENSOR_KEY, ValueFrom: !Ref SensorKey}
            - {Name: DOORSTEP_A2A_KEY, ValueFrom: !Ref LinkKey}
          Environment:
            - {Name: AWS_DEFAULT_REGION, Value: !Ref AWS::Region}
            - {Name: FORWARDED_ALLOW_IPS, Value: !GetAtt Network.CidrBlock}
            - {Name: DOORSTEP_PUBLIC_URL, Value: !Sub "https://${DomainName}"}
            - Name: DOORSTEP_DATABASE_URL
              Value: !Sub "postgresql://doorstep@${Database.Endpoint.Address}/doorstep?sslmode=require"
            - {Name: DOORSTEP_AWS_SECRET, Value: !Ref Settings}
            - {Name: DOORSTEP_AWS_BUCKET, Value: !Ref Bucket}
            - {Name: DOORSTEP_AWS_KMS_KEY, Value: !GetAtt Key.Arn}
            - {Name: DOORSTEP_AWS_LEDGER_TABLE, Value: !Ref LedgerTable}
            - {Name: DOORSTEP_AWS_HEARTBEAT, Value: !Ref AWS::StackName}
            - Name: DOORSTEP_REDIS_URL
              Value: !If [HasRedis, !Sub "rediss://${Redis.PrimaryEndPoint.Address}:6379", ""]
            - Name: DOORSTEP_MODEL
              Value: !If
                - HasAgent
                - !Sub agentcore:${Agent.AgentRuntimeArn}
                - !If
                  - HasModel
                  - !If
                    - HasProfile
                    - !Sub bedrock:${InferenceProfile}.${BedrockModel}
                    - !Sub bedrock:${BedrockModel}
                  - ""
            - {Name: DOORSTEP_MODEL_GUARDRAIL, Value: !If [AsksBedrockItself, !Ref Guardrail, ""]}
            - {Name: DOORSTEP_SNS_COUNTRIES, Value: !Ref SnsCountries}
            - {Name: DOORSTEP_SNS_REGION, Value: !Ref AWS::Region}
          LogConfiguration:
            LogDriver: awslogs
            Options:
              awslogs-group: !Ref Logs
              awslogs-region: !Ref AWS::Region
              awslogs-stream-prefix: doorstep
              mode: non-blocking  # or a slow CloudWatch would stall every line that is logged

  Service:
    Type: AWS::ECS::Service
    DependsOn: [Https, WayOut, PublicARoutes, PublicBRoutes]
    Properties:
      Cluster: !Ref Cluster
      TaskDefinition: !Ref Task
      LaunchType: FARGATE
      DesiredCount: !Ref Processes
      EnableExecuteCommand: true
      HealthCheckGracePeriodSeconds: 120
      DeploymentConfiguration:
        MinimumHealthyPercent: 100
        MaximumPercent: 200
        DeploymentCircuitBreaker: {Enable: true, Rollback: true}
      NetworkConfiguration:
        AwsvpcConfiguration:
          AssignPublicIp: ENABLED
          Subnets: [!Ref PublicA, !Ref PublicB]
          SecurityGroups: [!Ref ProcessGroup]
      LoadBalancers: [{ContainerName: doorstep, ContainerPort: 8080, TargetGroupArn: !Ref Targets}]

  Agent:
    Type: AWS::BedrockAgentCore::Runtime
    Condition: HasAgent
    Properties:
      AgentRuntimeName: !Join ["_", [doorstep, !Select [0, !Split ["-", !Select [2, !Split ["/", !Ref AWS::StackId]]]]]]
      AgentRuntimeArtifact:
        ContainerConfiguration:
          ContainerUri: !Sub "${AWS::AccountId}.dkr.ecr.${AWS::Region}.${AWS::URLSuffix}/${Repository}:${AgentImageTag}"
      RoleArn: !GetAtt AgentRole.Arn
      ProtocolConfiguration: HTTP
      NetworkConfiguration: {NetworkMode: PUBLIC}
      # A session that has to start afresh may miss the reader's deadline.
      LifecycleConfiguration: {IdleRuntimeSessionTimeout: 28800, MaxLifetime: 28800}
      EnvironmentVariables:
        AWS_DEFAULT_REGION: !Ref AWS::Region
        DOORSTEP_MODEL: !If
          - HasProfile
          - !Sub bedrock:${InferenceProfile}.${BedrockModel}
          - !Sub bedrock:${BedrockModel}
        DOORSTEP_MODEL_GUARDRAIL: !If [HasGuardrail, !Ref Guardrail, !Ref AWS::NoValue]

  # Who may do what. A policy named `platform` is for what AWS does on a role's behalf; the others
  # allow the calls that Doorstep makes, and a test holds them to that.

  DoorstepRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: ecs-tasks.amazonaws.com}
            Action: sts:AssumeRole
            Condition: {StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}}
      ManagedPolicyArns: !If [AsksBedrockItself, [!Ref ModelPolicy], !Ref AWS::NoValue]
      Policies:
        - PolicyName: doorstep
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [s3:PutObject, s3:GetObject, s3:DeleteObjectVersion]
                Resource: [!Sub "${Bucket.Arn}/evidence/*", !Sub "${Bucket.Arn}/backups/*"]
              - Effect: Allow
                Action: s3:AbortMultipartUpload
                Resource: !Sub "${Bucket.Arn}/backups/*"
              - Effect: Allow
                Action: [s3:ListBucket, s3:ListBucketVersions, s3:GetBucketPolicyStatus]
                Resource: !GetAtt Bucket.Arn
              - Effect: Allow
                Action: [kms:GenerateDataKey, kms:Decrypt]
                Resource: !GetAtt Key.Arn
                Condition: {StringEquals: {kms:ViaService: !Sub "s3.${AWS::Region}.amazonaws.com"}}
              - Effect: Allow
                Action: [dynamodb:PutItem, dynamodb:Query]
                Resource: !GetAtt LedgerTable.Arn
              - Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: !Ref Settings
              - Effect: Allow
                Action: cloudwatch:PutMetricData
                Resource: "*"
                Condition: {StringEquals: {cloudwatch:namespace: Doorstep}}
              - !If
                - HasAgent
                - Effect: Allow
                  Action: bedrock-agentcore:InvokeAgentRuntime
                  Resource:
                    - !GetAtt Agent.AgentRuntimeArn
                    - !Sub ${Agent.AgentRuntimeArn}/runtime-endpoint/DEFAULT
                - !Ref AWS::NoValue
              - !If
                - HasSns
                - Effect: Allow
                  Action: [sns:Publish, sns:GetSMSAttributes]
                  NotResource: !Sub "arn:${AWS::Partition}:sns:*:*:*"  # phones, and no topic
                - !Ref AWS::NoValue
              - !If
                - HasAmazonLocation
                - Effect: Allow
                  Action: geo-routes:CalculateRoutes
                  Resource: !Sub "arn:${AWS::Partition}:geo-routes:${AWS::Region}::provider/default"
                - !Ref AWS::NoValue
        - PolicyName: platform
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Sid: ExecuteCommand
                Effect: Allow
                Action:
                  - ssmmessages:CreateControlChannel
                  - ssmmessages:CreateDataChannel
                  - ssmmessages:OpenControlChannel
                  - ssmmessages:OpenDataChannel
                Resource: "*"

  ModelPolicy:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasModel
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: bedrock:InvokeModel
            Resource: !If
              - HasProfile
              - - !Sub "arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:inference-profile/${InferenceProfile}.${BedrockModel}"
                - !Sub "arn:${AWS::Partition}:bedrock:*::foundation-model/${BedrockModel}"
              - - !Sub "arn:${AWS::Partition}:bedrock:${AWS::Region}::foundation-model/${BedrockModel}"
          - !If
            - HasGuardrail
            - Effect: Allow
              Action: bedrock:ApplyGuardrail
              Resource: !Sub
                - "arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:guardrail/${Id}"
                - Id: !Select [0, !Split [":", !Ref Guardrail]]
            - !Ref AWS::NoValue

  ImagePolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ecr:GetAuthorizationToken
            Resource: "*"
          - Effect: Allow
            Action: [ecr:BatchCheckLayerAvailability, ecr:BatchGetImage, ecr:GetDownloadUrlForLayer]
            Resource: !Sub "arn:${AWS::Partition}:ecr:${AWS::Region}:${AWS::AccountId}:repository/${Repository}"

  StarterRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: ecs-tasks.amazonaws.com}
            Action: sts:AssumeRole
            Condition: {StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}}
      ManagedPolicyArns: [!Ref ImagePolicy]
      Policies:
        - PolicyName: platform
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt Logs.Arn
              - Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: [!Ref DatabasePassword, !Ref SensorKey, !Ref LinkKey]

  AgentRole:
    Type: AWS::IAM::Role
    Condition: HasAgent
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: bedrock-agentcore.amazonaws.com}
            Action: sts:AssumeRole
            Condition:
              StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}
              ArnLike:
                aws:SourceArn: !Sub "arn:${AWS::Partition}:bedrock-agentcore:${AWS::Region}:${AWS::AccountId}:*"
      ManagedPolicyArns: [!Ref ImagePolicy, !Ref ModelPolicy]
      Policies:
        - PolicyName: platform
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action:
                  - logs:CreateLogGroup
                  - logs:CreateLogStream
                  - logs:DescribeLogStreams
                  - logs:PutLogEvents
                Resource: !Sub "arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:/aws/bedrock-agentcore/runtimes/doorstep_*"
              - Effect: Allow
                Action: logs:DescribeLogGroups
                Resource: !Sub "arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:*"

  # Alarms. Only Silence takes missing figures as bad, so that one outage sends one email.

  Alarms:
    Type: AWS::SNS::Topic
    Properties:
      Subscription: [{Protocol: email, Endpoint: !Ref AlarmEmail}]

  Silence:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Doorstep has stopped, or cannot use its database. Check-ins are not being made.
      Namespace: Doorstep
      MetricName: Heartbeat
      Dimensions: [{Name: Install, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 3
      ComparisonOperator: LessThanThreshold
      Threshold: 1
      TreatMissingData: breaching
      AlarmActions: [!Ref Alarms]
      OKActions: [!Ref Alarms]

  LateTimers:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Timers are over two minutes late, so reminders and alarms are too.
      Namespace: Doorstep
      MetricName: TimerLateness
      Dimensions: [{Name: Install, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 120
      TreatMissingData: ignore
      AlarmActions: [!Ref Alarms]
      OKActions: [!Ref Alarms]

  StuckOutbox:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A message has been waiting for over five minutes.
      Namespace: Doorstep
      MetricName: OutboxAge
      Dimensions: [{Name: Install, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 300
      TreatMissingData: ignore
      AlarmActions: [!Ref Alarms]
      OKActions: [!Ref Alarms]

  DeadLetters:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A message reached nobody in the past day. See `doorstep outbox`.
      Namespace: Doorstep
      MetricName: DeadLetters
      Dimensions: [{Name: Install, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: ignore
      AlarmActions: [!Ref Alarms]
      OKActions: [!Ref Alarms]

  Unwell:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A channel or a rule is failing. /healthz says which.
      Namespace: Doorstep
      MetricName: Problems
      Dimensions: [{Name: Install, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: ignore
      AlarmActions: [!Ref Alarms]
      OKActions: [!Ref Alarms]

  LedgerCopy:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The ledger differs from its copy, or is not being copied. Run `doorstep verify`.
      Namespace: Doorstep
      MetricName: LedgerProblems
      Dimensions: [{Name: Install, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: ignore
      AlarmActions: [!Ref Alarms]
      OKActions: [!Ref Alarms]

Outputs:
  Address: {Value: !Sub "https://${DomainName}"}
  Cluster: {Value: !Ref Cluster}
  Service: {Value: !GetAtt Service.Name}
  Settings: {Value: !Ref Settings, Description: The secret that takes tokens and other settings.}
  Alarms: {Value: !Ref Alarms, Description: Subscribe phones and more addresses to this topic.}
